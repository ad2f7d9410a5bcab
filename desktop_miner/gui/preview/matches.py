"""The current match in a previewed document, and stepping to the next."""

import re
from bisect import bisect_right
from dataclasses import dataclass

from desktop_miner.model import Hit, Preview


@dataclass(frozen=True)
class Position:
    preview: Preview
    mark: int | None
    """The index of the current match in `preview.marks`."""

    @classmethod
    def at_snippet(cls, preview: Preview, hit: Hit) -> "Position":
        """At the match that the result list quoted, or else the first on its page."""
        if not preview.marks:
            return cls(preview, None)
        quoted = hit.snippet[hit.marks[0][0] :].replace("…", " ").split()[:5] if hit.marks else []
        pattern = re.compile(r"\s+".join(map(re.escape, quoted)))
        numbers = range(len(preview.marks))
        on_page = [number for number in numbers if _page_at(preview, preview.marks[number][0]) == hit.page] or numbers
        same = (number for number in on_page if pattern.match(preview.text, preview.marks[number][0]))
        return cls(preview, next(same, on_page[0]))

    @classmethod
    def at_edge(cls, preview: Preview, step: int) -> "Position":
        """At the part's first match for a step forwards, or its last for a step backwards."""
        return cls(preview, (0 if step > 0 else len(preview.marks) - 1) if preview.marks else None)

    @property
    def page(self) -> int | None:
        return _page_at(self.preview, 0 if self.mark is None else self.preview.marks[self.mark][0])

    @property
    def nth_on_page(self) -> int | None:
        if self.mark is None:
            return None
        page = self.page
        return sum(_page_at(self.preview, start) == page for start, _end in self.preview.marks[: self.mark])

    @property
    def words(self) -> frozenset[str]:
        marked = {self.preview.text[start:end] for start, end in self.preview.marks}
        return frozenset(" ".join(word.replace("\u00ad", "").split()) for word in marked) - {""}

    def after(self, step: int) -> "Position | int":
        """The next match in that direction, wrapping round; or the number of the other part that holds it."""
        preview = self.preview
        if self.mark is not None and 0 <= self.mark + step < len(preview.marks):
            return Position(preview, self.mark + step)
        others = [part for part in preview.marked_parts if part != preview.part]
        if not others:
            return self.at_edge(preview, step)
        return min(others, key=lambda part: (part - preview.part) * step % preview.parts)


def _page_at(preview: Preview, offset: int) -> int | None:
    before = bisect_right(preview.pages, offset, key=lambda page: page[0])
    return preview.pages[before - 1][1] if before else None
