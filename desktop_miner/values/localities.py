"""Where a photo or video was taken."""

from typing import NamedTuple


class Locality(NamedTuple):
    """A part that is not known is empty. `district` is the part of a city."""

    district: str = ""
    town: str = ""
    county: str = ""
    region: str = ""
    country: str = ""

    def __str__(self) -> str:
        return ", ".join(dict.fromkeys(filter(None, self)))

    @property
    def name(self) -> str:
        """What to call it on a chip or a folder."""
        return self.town or self.region or self.country

    def stored(self) -> str:
        return "|".join(self)

    @classmethod
    def from_stored(cls, text: str) -> "Locality":
        return cls(*text.split("|"))
