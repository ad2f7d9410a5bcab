"""The fields that a reader finds beside a document's text, such as its title, declared once.

A reader's `Document`, the stored row and the catalog's record all inherit `Metadata`, and the SQL is built from it.
A new field needs a line here and a column of the same name in `store/schema.py`.
"""

from dataclasses import dataclass, field, fields
from operator import attrgetter

SEARCH_COLUMNS = ("title", "author", "sender", "recipients")
"""The columns of the inverted index `field_index`, after the name. The first ranks as a title, the others as people."""


def _text(searched_as: str | None = None, from_mail: bool = False) -> str:
    """`searched_as` is one of `SEARCH_COLUMNS`. With `from_mail`, an attachment takes the value of its message."""
    return field(default="", metadata={"searched_as": searched_as, "from_mail": from_mail})


@dataclass(kw_only=True)
class Metadata:
    title: str = _text("title")
    author: str = _text("author")
    sender: str = _text("sender", from_mail=True)
    recipients: str = _text("recipients", from_mail=True)
    coordinates: str = _text()
    """Where a photo or video was taken, as degrees north and east: "-33.9,18.41"."""
    locality: str = _text()
    """The names of that place, as `Locality.stored` gives them. They are searched as part of the text."""

    def metadata(self) -> dict[str, str]:
        return dict(zip(NAMES, _values(self), strict=True))

    def search_texts(self) -> list[str]:
        """The text for each of `SEARCH_COLUMNS`."""
        texts = [""] * len(SEARCH_COLUMNS)
        for name, column in _SEARCHED:
            if value := getattr(self, name):
                texts[column] += value + "\n"
        return texts


NAMES = tuple(one.name for one in fields(Metadata))
FROM_MAIL = tuple(one.name for one in fields(Metadata) if one.metadata["from_mail"])
_SEARCHED = [(one.name, SEARCH_COLUMNS.index(to)) for one in fields(Metadata) if (to := one.metadata["searched_as"])]
_values = attrgetter(*NAMES)
