"""The catalog, the inverted index and the tf-idf store. All SQL is here."""
