"""A list of documents, and what can be done with one."""
