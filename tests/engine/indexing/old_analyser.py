"""Writes a home whose texts a later analyser splits into other words. Run it with the release that is to be kept.

python tests/engine/indexing/old_analyser.py tests/engine/indexing/old_analyser.tar.xz
"""

import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from desktop_miner import Library

DRIVE = Path("/media/papers")
_MESSAGE = "From kim@example.org Mon Mar  3 10:00:00 2014\nFrom: kim@example.org\nSubject: {}\n\n{}\n\n"
FILES = {
    "Jobs C#/cv.txt": "Ten years of C++ as a compiler engineer, ref ۴۸۲۱۳",
    "Jobs C#/other.txt": "Ten years of C++ as a compiler engineer at least",
    "F# notes.txt": "Customer KD0004462, کتاب",
    "long.txt": "filler words " * 9000 + "⻑崎 at last",
    "box.mbox": _MESSAGE.format("Almond", "almond") + _MESSAGE.format("Case ९९३१", "Number ७७१५"),
    **{f"plain{number}.txt": f"birch {number}" for number in range(8)},
}


def main(archive):
    DRIVE.mkdir()
    for name, text in FILES.items():
        (DRIVE / name).parent.mkdir(exist_ok=True)
        (DRIVE / name).write_text(text, "utf-8")
    with tempfile.TemporaryDirectory() as home, tarfile.open(archive, "w:xz") as packed:
        with Library(home) as library:
            library.index(DRIVE)
            library.profiles.learn("Jobs", [DRIVE / "Jobs C#/cv.txt"])
        packed.add(home, "home")
    shutil.rmtree(DRIVE)


if __name__ == "__main__":
    main(sys.argv[1])
