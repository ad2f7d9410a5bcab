"""A generated library with a natural vocabulary: Zipf's law, subjects by folder, and a long tail of lengths.

python -m tests.benchmarks.corpus FOLDER DOCUMENTS
"""

import os
import sys
import time
from pathlib import Path

import numpy as np

from desktop_miner.engine.text.languages import stop_words

VOCABULARY = 3_000_000
FILES_A_FOLDER = 100
_SYLLABLES = [
    first + vowel + last for first in "bcdfghjklmnprstvw" for vowel in "aeiou" for last in ("", "n", "r", "l")
]
_ENDINGS = ("", "", "", "s", "ed", "ing")
_COMMONEST = ["the", "of", "and", "to", "a", "in", "is", "that", "for", "it"]
_STOP = _COMMONEST + sorted(stop_words("en") - set(_COMMONEST))


def word(rank):
    """The word of this rank. Commoner words are shorter, and neighbours are forms of one stem."""
    if rank < len(_STOP):
        return _STOP[rank]
    number, letters = rank // 2 + len(_SYLLABLES), ""
    while number:
        number, syllable = divmod(number, len(_SYLLABLES))
        letters += _SYLLABLES[(syllable * 97 + len(letters) * 13) % len(_SYLLABLES)]
    return letters + (_ENDINGS[3 + rank // 2 % 3] if rank % 2 else "")


def generate(folder, documents):
    """Adds to `folder` until it holds this many files of about 1.4 KB."""
    words = np.array([word(rank) for rank in range(VOCABULARY)], object)
    ranks = np.arange(VOCABULARY)
    # Zipf's law, steeper past the words that everyone knows (Ferrer i Cancho and Solé 2001).
    share = np.cumsum(1 / (ranks + 2.7) * np.minimum(1, 8000 / (ranks + 1)) ** 0.8)
    share /= share[-1]
    for number in range(-(-documents // FILES_A_FOLDER)):
        chance, place = np.random.default_rng(number), Path(folder, word(500 + number // 100), word(2000 + number))
        if place.exists():
            continue
        place.mkdir(parents=True)
        subject = np.random.default_rng(number % 200).integers(300, 30_000, 150)
        for file in range(min(FILES_A_FOLDER, documents - number * FILES_A_FOLDER)):
            drawn = share.searchsorted(chance.random(3 + int(chance.lognormal(4.9, 1))))
            drawn = np.where(chance.random(len(drawn)) < 0.12, chance.choice(subject, len(drawn)), drawn)
            path = place / f"{' '.join(words[chance.choice(subject, 2)])} {file}.{('txt', 'txt', 'md')[file % 3]}"
            path.write_text(" ".join(words[drawn]))
            os.utime(path, (time.time() - chance.random() * 3e8,) * 2)


if __name__ == "__main__":
    generate(sys.argv[1], int(sys.argv[2]))
