"""The query language, matching, ranking, snippets and spelling."""
