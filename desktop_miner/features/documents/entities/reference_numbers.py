"""Reference numbers: every labelled invoice, order, booking, policy or customer number, not only the paper's own."""

import re
from collections.abc import Iterator

from desktop_miner.engine.facts.lines import lines_of
from desktop_miner.engine.facts.references import reference_of
from desktop_miner.engine.facts.types import type_labels
from desktop_miner.features.documents.entities.mention import Mention

_CODE_START = re.compile(r"(?<![\w/.,-])(?=[A-Z/._-]{0,12}\d)")
_LABEL_WORDS = re.compile(r"(?:[^\s\d]+[ \t]+){0,3}[^\s\d]+[ \t]*\Z")
_VERB = re.compile(r" (?:is|lautet|ist|est|es|è|é):? *\Z")
_UNIT = re.compile(r"\s?(?:[€£$%]|EUR\b)")
_HEAD = 8000


def reference_numbers(text: str) -> Iterator[Mention]:
    for found in _CODE_START.finditer(text, 0, _HEAD):
        start = found.start()
        if not (label := _LABEL_WORDS.search(_VERB.sub(" ", text[max(0, start - 50) : start]))):
            continue
        code = re.split(r"\s(?!\d)", text[start : start + 40])[0]
        lines = lines_of(label[0] + code)
        # Any word for a kind of paper labels a number here: `Invoice 211` may be named in a reminder.
        kinds = [one.meaning for line in lines for one in type_labels(line.words)]
        number = reference_of(lines, kinds[-1] if kinds else None)
        if number and text.startswith(number, start) and not _UNIT.match(text, start + len(number)):
            yield Mention(start, start + len(number), "reference", number)
