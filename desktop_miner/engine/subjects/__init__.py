"""What documents are about, in the words that a person would use. Clusters and topics share it."""
