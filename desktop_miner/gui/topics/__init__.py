"""The Topics page: topics over time, trends, and interest profiles."""
