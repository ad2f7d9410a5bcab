"""Finds what recurs in a sample of a library. It goes by shape and repetition, so it needs no language."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from email.utils import getaddresses
from typing import NamedTuple

from desktop_miner.engine.recurring.known import EDGE, TITLES, Recurring
from desktop_miner.engine.recurring.pieces import LINK_ONLY, Piece, pieces
from desktop_miner.engine.recurring.postal import Address, addresses
from desktop_miner.engine.text.characters import fold
from desktop_miner.engine.text.prose import newest_message

_LEAST_TEXTS = 3
_LEAST_SENDERS = 3
_MOST_ADDRESSES = 6
_MOST_NAMES = 20
_MOST_SMALL_PRINT = 5000
_VERSION_SHARE = 0.6
_DOMAIN = re.compile(r"www\.([\w-]+)")
_NAME = re.compile(r"[^\W\d_][^\d:@/()]{2,60}")


class Sample(NamedTuple):
    text: str
    sender: str = ""
    recipients: str = ""
    """Of a mail, as its header has them."""


class _Paper(NamedTuple):
    text: str
    addresses: dict[str, Address]
    parties: set[str]
    """The keys of its addresses, and its web sites."""


def learn(samples: Sequence[Sample]) -> Recurring:
    """No two samples may have the same text."""
    texts = [_edges(newest_message(one.text) if one.sender else one.text) for one in samples]
    names: Counter[str] = Counter()
    own_addresses = []
    for key, senders in _own_addresses([paper for text in texts if (paper := _paper(text)).addresses]):
        own_addresses.append(_agreed(senders, key, texts))
        names.update(_names(senders, key))
    names.update(_mail_names(samples))
    found = Recurring([name for name, _ in names.most_common(_MOST_NAMES)], own_addresses)
    return Recurring(found.names, found.addresses, _own_words(found, texts), _small_print(texts))


def _edges(text: str) -> str:
    return text if len(text) <= 2 * EDGE else f"{text[:EDGE]}\f{text[-EDGE:]}"


def _paper(text: str) -> _Paper:
    found = {address.key: address for address in addresses(text)}
    return _Paper(text, found, {*found, *_DOMAIN.findall(text)} if found else set())


def _own_addresses(papers: list[_Paper]) -> list[tuple[str, list[list[_Paper]]]]:
    """Each own address, with its papers by sender.

    The user's address stands beside the addresses of many others. A sender's stands beside the user's, however often.
    """
    holding: defaultdict[str, list[_Paper]] = defaultdict(list)
    for paper in papers:
        for key in paper.addresses:
            holding[key].append(paper)
    senders = {key: _by_sender(held, key) for key, held in holding.items() if len(held) >= _LEAST_SENDERS}
    own: dict[str, list[list[_Paper]]] = {}
    for key in sorted(senders, key=lambda key: (-len(senders[key]), key)):
        # A bank that followed the user through three homes also stands beside three addresses.
        apart = [group for group in senders[key] if not any(own.keys() & paper.parties for paper in group)]
        if len(apart) >= _LEAST_SENDERS and len(own) < _MOST_ADDRESSES:
            own[key] = senders[key]
    return list(own.items())


def _by_sender(papers: list[_Paper], key: str) -> list[list[_Paper]]:
    """Papers that share another address or a web site are from one sender. Those with neither are left out."""
    groups: list[tuple[set[str], list[_Paper]]] = []
    for paper in papers:
        if parties := paper.parties - {key}:
            linked = [group for group in groups if not parties.isdisjoint(group[0])]
            groups = [group for group in groups if parties.isdisjoint(group[0])]
            groups.append(
                (parties.union(*(seen for seen, _ in linked)), [paper, *(p for _, held in linked for p in held)])
            )
    return [held for _, held in groups]


def _agreed(senders: list[list[_Paper]], key: str, texts: list[str]) -> list[str]:
    """The lines of an address. A line that several senders print below it, and seldom elsewhere, is its country."""
    lines: Counter[str] = Counter()
    below: Counter[str] = Counter()
    for papers in senders:
        lines.update({p.text[slice(*span)] for p in papers for span in p.addresses[key].lines})
        below.update({p.text[slice(*span)] for p in papers if (span := p.addresses[key].below)})
    # A line that one sender alone prints may have run together with the column beside it.
    kept = [line for line, count in lines.items() if count > 1]
    for line, count in below.most_common(_MOST_NAMES):
        if count > 1 and _NAME.fullmatch(line) and len(line.split()) <= 3:
            spans = ((p.text, p.addresses[key].below) for papers in senders for p in papers)
            here = sum(span is not None and text[slice(*span)] == line for text, span in spans)
            kept += [line] * (here >= 0.7 * sum(line in text for text in texts))
    return sorted(kept)


def _names(senders: list[list[_Paper]], key: str) -> Counter[str]:
    """The names above an address whose every word several senders use, or that share its commonest word."""
    names: Counter[str] = Counter()
    words: Counter[str] = Counter()
    for papers in senders:
        lines = {p.text[slice(*span)] for p in papers if (span := p.addresses[key].above)}
        found = {name for line in lines if _NAME.fullmatch(line) and (name := _bare_name(line))}
        names.update(found)
        words.update(set(fold(" ".join(found)).split()))
    surname = max(sorted(words), key=words.__getitem__, default="")

    def is_agreed(name: str) -> bool:
        parts = fold(name).split()
        return all(words[part] > 1 for part in parts) or (words[surname] > 1 and parts[1:] == [surname])

    return Counter({name: count for name, count in sorted(names.items()) if is_agreed(name)})


def _bare_name(line: str) -> str:
    words = [word for word in re.findall(r"[^\W\d_][\w'’-]+", line) if fold(word) not in TITLES]
    return " ".join(words) if len(words) <= 5 and not any(map(str.islower, words[-1:])) else ""


def _mail_names(samples: Sequence[Sample]) -> list[str]:
    """The names of those to whom a good part of all senders write."""
    senders: defaultdict[str, set[str]] = defaultdict(set)
    for sender, recipients in {(one.sender, one.recipients) for one in samples if one.sender}:
        for name, _ in getaddresses([recipients[:500]]):
            if 2 <= len(name.split()) <= 4 and _NAME.fullmatch(name) and name.istitle():
                senders[_bare_name(name)].add(sender)
    least = max(_LEAST_SENDERS, len({one.sender for one in samples if one.sender}) / 4)
    return sorted(name for name, writing in senders.items() if name and len(writing) >= least)


def _own_words(found: Recurring, texts: list[str]) -> list[str]:
    """The words of own names and addresses that mostly stand in texts which have such a name or line whole."""
    lines = [" ".join(fold(line).split()) for line in (*found.names, *(a for one in found.addresses for a in one))]
    words = {word for line in lines for word in line.split() if len(word) > 2 and word.isalpha()}
    if not words:
        return []
    whole = [f" {line} " for line in lines if " " in line]
    balance: Counter[str] = Counter()
    for text in texts:
        folded = fold(text).split()
        if held := words.intersection(folded):
            joined = f" {' '.join(folded)} "
            # A word that the text writes in small letters is an everyday word there.
            everyday = held.intersection(text.split())
            addressed = any(line in joined for line in whole)
            balance.update({word: -6 if word in everyday else 2 if addressed else -1 for word in held})
    return sorted(word for word, votes in balance.items() if votes > 0)


def _small_print(texts: list[str]) -> list[str]:
    cut = [list(pieces(text)) for text in texts]
    seen = _count(cut)
    recurring = {key for key, count in seen.items() if count >= _LEAST_TEXTS}
    seen = _count(one for one in cut if not _is_version(one, recurring))
    keys = sorted((key for key in recurring if seen[key] >= _LEAST_TEXTS), key=lambda key: (-seen[key], key))
    return keys[:_MOST_SMALL_PRINT]


def _count(cut: Iterable[list[Piece]]) -> Counter[str]:
    return Counter(key for one in cut for key in {piece.key for piece in one} - {"", LINK_ONLY})


def _is_version(cut: list[Piece], recurring: set[str]) -> bool:
    """Whether a text is one of several drafts or forms, whose shared sentences are its subject.

    They make up most of it. A short mail above a long disclaimer differs in that its own words all come first.
    """
    shared = [piece for piece in cut if piece.is_sentence and piece.key in recurring]
    if not shared or sum(piece.end - piece.start for piece in shared) < _VERSION_SHARE * cut[-1].end:
        return False
    own = [piece for piece in cut if piece.is_sentence and piece.key not in recurring]
    return not own or own[-1].start > shared[0].start
