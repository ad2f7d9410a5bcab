"""Uses an installed Desktop Miner as a person would, far from the checkout: index, search, mine, open the window.

usage: python packaging/trial.py PROGRAM

On an X display, the window's icon and theme are also looked for on the screen.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
from importlib.util import find_spec
from pathlib import Path

import py7zr
from PIL import Image, ImageColor, ImageDraw, ImageFont, ImageGrab

ROOT = Path(__file__).resolve().parents[1]
ICON_AMBER = "#ffc23d"
NOTES = {
    "boiler.txt": "The plumber serviced the boiler in March. He replaced the pressure valve and sent an invoice.",
    "radiators.md": "The plumber bled the radiators. The boiler keeps its pressure since the new valve.",
    "roses.html": "<p>Prune the roses in the garden before spring. Spread compost on every flower bed.</p>",
    "tulips.eml": "Subject: Tulips\n\nThe garden needs compost before spring, and a flower bed for the tulips.\n",
}


class Trial:
    def __init__(self, program, folder):
        self.program, self.folder, self.papers = program, folder, folder / "Papers"
        self.on_screen = sys.platform == "linux" and "DISPLAY" in os.environ
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        self.environment["DESKTOP_MINER_HOME"] = str(folder / "home")
        self.environment["QT_QPA_PLATFORM"] = "xcb" if self.on_screen else "offscreen"

    def run(self, *arguments):
        command = [self.program, *map(str, arguments)]
        return subprocess.check_output(command, cwd=self.folder, env=self.environment, timeout=120)

    def ask(self, *arguments):
        return json.loads(self.run(*arguments, "--json"))

    def finds(self, query, name):
        return name in [Path(hit["path"]).name for hit in self.ask("search", query)["hits"]]

    def write_papers(self):
        shutil.copytree(ROOT / "tests/engine/readers/files", self.papers)
        for name, text in NOTES.items():
            (self.papers / name).write_text(text)
        with py7zr.SevenZipFile(self.papers / "old.7z", "w") as archive:
            archive.writestr("A recipe for marmalade", "recipe.txt")
        page = Image.new("L", (1240, 1754), "white")
        ImageDraw.Draw(page).text((100, 200), "Warranty for the dishwasher", font=ImageFont.load_default(48))
        page.save(self.papers / "scan.pdf", resolution=150)

    def use_commands(self):
        expect(self.run("--version").startswith(b"desktop-miner "), "it tells its version")
        expect(self.ask("index", self.papers)["added"] == len(os.listdir(self.papers)), "it indexes every file")
        expect(not self.ask("status")["states"].get("failed"), "no reader fails")
        expect(self.finds("servicing boilers", "boiler.txt"), "it finds a note")
        expect(self.finds("marmalade", "old.7z"), "it finds an archive's entry")
        expect(self.finds("Mull", "ferry.mov"), "it has MediaInfo")
        expect(self.finds("parsnips", "allotment.djvu"), "it reads DjVu")
        if find_spec("rapidocr") or shutil.which("tesseract"):
            self.run("index", "--ocr")
            expect(self.finds("dishwasher", "scan.pdf"), "it reads a scan")
        expect(self.ask("search", "garden", "--ranker", "lsi")["hits"], "it ranks by LSI")
        expect(self.ask("clusters", "--k", 2)["clusters"], "it clusters")
        expect(self.ask("keywords", self.papers / "boiler.txt")[0]["keywords"], "it has its tagger")
        self.ask(
            "profile", "learn", "house", "--like", self.papers / "boiler.txt", "--unlike", self.papers / "roses.html"
        )
        expect(self.ask("profile", "rank", "house", "--method", "svm")["hits"], "it has scikit-learn")
        self.run("stats", "--export", self.folder / "formats.png")
        expect(Image.open(self.folder / "formats.png").width > 100, "it draws a report")

    def use_meaning(self):
        """In a home of its own, whose one English note calls for the small model."""
        (notes := self.folder / "Notes").mkdir()
        (notes / "garage.txt").write_text("The garage replaced the brake pads and the clutch.")
        self.environment["DESKTOP_MINER_HOME"] = str(self.folder / "second home")
        self.run("index", notes, "--meaning")
        expect(self.finds("vehicle repair", "garage.txt"), "it downloads, converts and runs the model for meaning")

    def use_window(self):
        with open(self.folder / "window.txt", "w+") as said:
            window = subprocess.Popen([self.program], cwd=self.folder, env=self.environment, stderr=said)
            try:
                (self.papers / "new.txt").write_text("A quince tree")
                expect(soon(lambda: self.finds("quince", "new.txt")), "the window's watcher reads a new file")
                if self.on_screen:
                    expect(soon(looks_right), "the window shows its icon and theme")
                self.run("toggle")
                expect(window.poll() is None, "the window answers a second start")
            finally:
                window.terminate()
                window.wait(20)
                said.seek(0)
                print(complaints := said.read(), end="")
        expect(not any(sign in complaints for sign in ("Traceback", "qt.svg")), "the window misses nothing")


def looks_right():
    palettes = tomllib.loads((ROOT / "resources/theme/colors.toml").read_text())
    shown = {color for _, color in ImageGrab.grab().convert("RGB").getcolors(1 << 24)}
    accents = {ImageColor.getrgb(palette["accent"]) for palette in palettes.values()}
    return ImageColor.getrgb(ICON_AMBER) in shown and accents & shown


def soon(condition):
    deadline = time.monotonic() + 90
    while not (held := condition()) and time.monotonic() < deadline:
        time.sleep(1)
    return held


def expect(held, text):
    if not held:
        sys.exit(f"FAILED: {text}")
    print(f"ok: {text}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        trial = Trial(os.path.abspath(sys.argv[1]), Path(scratch).resolve())
        trial.write_papers()
        trial.use_commands()
        trial.use_window()
        if find_spec("onnx") and find_spec("onnxruntime"):
            trial.use_meaning()
