"""What every feature stands on: reading files, the stores, text analysis and vectors."""
