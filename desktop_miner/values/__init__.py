"""The plain values of each area of the API, beside those in `model`. Light to import."""
