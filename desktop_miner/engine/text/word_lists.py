"""Lists of words, written as running text."""


def word_list(entries: str) -> frozenset[str]:
    """`_` joins the words of one entry."""
    return frozenset(entry.replace("_", " ") for entry in entries.split())
