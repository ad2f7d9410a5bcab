"""From the first start until a made-up home is searchable by words, by OCR and by meaning.

python -m tests.benchmarks.first_start FOLDER [--files 20000] [--scans 500] [--model MODEL_FOLDER]

FOLDER keeps the files. The watcher does the work, as under the window. Without --model, meaning is left out.
"""

import argparse
import os
import random
import shutil
import time
from contextlib import closing, suppress
from itertools import accumulate
from pathlib import Path

import psutil
from PIL import Image, ImageDraw, ImageFont

from desktop_miner import Library
from desktop_miner.engine.text.tagging import lexicon
from desktop_miner.engine.workspace import Workspace
from desktop_miner.features.facts import facts_pass
from tests.benchmarks.measure import print_table
from tests.benchmarks.readers import BUILDERS
from tests.engine.readers import samples

_SHARES = {"pdf": 30, "eml": 25, "docx": 15, "txt": 12, "html": 8, "xlsx": 5, "pptx": 3, "odt": 2}
_LINES_A_SCAN = 30
_FILES_A_FOLDER = 25


def generate(folder, files, scans):
    """Most files are a page or less. Each scan is one page of A4 at 200 dpi."""
    chance = random.Random(5)
    words = chance.sample(sorted(word for word in lexicon() if word.isascii() and word.isalpha()), 20_000)
    weights = list(accumulate(1 / (rank + 3) for rank in range(len(words))))

    def lines(count):
        return [" ".join(chance.choices(words, cum_weights=weights, k=8)) for _ in range(count)]

    def place(number, extension):
        path = folder / f"folder {number // _FILES_A_FOLDER}" / f"file {number}.{extension}"
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    for number, extension in enumerate(chance.choices(list(_SHARES), list(_SHARES.values()), k=files)):
        text = lines(3 + int(chance.lognormvariate(3, 1)))
        content = samples.mail(text[0], "\n".join(text)) if extension == "eml" else BUILDERS[extension](text)
        place(number, extension).write_bytes(content.encode() if isinstance(content, str) else content)
    for number in range(files, files + scans):
        page, font = Image.new("L", (1654, 2339), 245), ImageFont.load_default(30)
        ImageDraw.Draw(page).text((150, 200), "\n".join(lines(_LINES_A_SCAN)), font=font, spacing=22)
        page.save(place(number, "pdf"), resolution=200)


def wait_for_stages(library, space, files, by_meaning):
    """Yields each stage when it is reached."""

    def read():
        return library.status().files >= files

    def recognised():
        return read() and not library.status().states.get("needs-ocr")

    def embedded(status):
        return status.done == status.total

    stages = {
        "Words": read,
        "Senders and totals": lambda: read() and not facts_pass.is_due(space),
        "OCR": recognised,
    }
    if by_meaning:
        stages["Meaning, without the scans"] = lambda: read() and embedded(library.meaning.status())
        stages["Meaning, with them"] = lambda: recognised() and embedded(library.meaning.status())
    while stages:
        time.sleep(1)
        if error := library.background.activity().error:
            raise SystemExit(error)
        for name in [name for name, is_reached in stages.items() if is_reached()]:
            del stages[name]
            yield name


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=lambda path: Path(path).resolve())
    parser.add_argument("--files", type=int, default=20_000)
    parser.add_argument("--scans", type=int, default=500)
    parser.add_argument("--model", type=Path, help="a folder as for 'index --model'")
    options = parser.parse_args()
    files, home = options.folder / f"mixed-{options.files}-{options.scans}", options.folder / "first-start"
    if not files.exists():
        generate(files, options.files, options.scans)
    shutil.rmtree(home, ignore_errors=True)
    os.environ["DESKTOP_MINER_POWER"] = "mains"
    with Library(home) as library, closing(Workspace(home)) as space:
        if options.model:
            library.meaning.enable(options.model)
        library.folders.add(files)
        started = time.monotonic()
        library.background.start()
        stages = wait_for_stages(library, space, options.files + options.scans, bool(options.model))
        rows = [[name, f"{time.monotonic() - started:.0f}", f"{processor_seconds():.0f}"] for name in stages]
    print_table(["Searchable by", "Seconds", "Processor seconds so far"], rows)


def processor_seconds():
    """Of the watcher and all that it has started."""
    total = 0
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += sum(child.cpu_times()[:4])
    return total


if __name__ == "__main__":
    main()
