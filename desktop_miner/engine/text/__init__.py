"""Text analysis shared by documents and queries: words, languages, sentences, dates and numbers."""
