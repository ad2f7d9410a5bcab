"""What `library.thumbnails` returns."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Thumbnail:
    jpeg: bytes | None = None
    """None for a document that has no picture, or whose picture cannot be made."""
    withheld: bool = False
    """The document is sensitive."""
