"""Uses an installed Desktop Miner as a person would, far from the checkout: index, search, mine, open the window.

usage: python packaging/trial.py PROGRAM

On an X display, the window's icon and theme are also looked for on the screen. With dbus-daemon and GNOME Keyring,
the search provider and passwords are tried on a private session bus, so the user's own keyring is never touched.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import py7zr
import pyzipper
import rars
from msoffcrypto.format.ooxml import OOXMLFile
from PIL import ExifTags, Image, ImageColor, ImageDraw, ImageFont, ImageGrab

ROOT = Path(__file__).resolve().parents[1]
ICON_AMBER = "#ffc23d"
NOTES = {
    "boiler.txt": "The plumber serviced the boiler in March. He replaced the pressure valve and sent an invoice.",
    "radiators.md": "The plumber bled the radiators. The boiler keeps its pressure since the new valve.",
    "roses.html": "<p>Prune the roses in the garden before spring. Spread compost on every flower bed.</p>",
    "tulips.eml": "Subject: Tulips\n\nThe garden needs compost before spring, and a flower bed for the tulips.\n",
}
# Only OneNote and Outlook write whole files. That these are called damaged shows that their libraries load and run.
CUT_SHORT = {
    "cut.one": bytes.fromhex("e4525c7b8cd8a74daeb15378d02996d3") + bytes(600),
    "cut.pst": b"!BDN\0\0\0\0SM" + bytes(600),
}
LISBON = {1: "N", 2: (38.0, 43.0, 0.0), 3: "W", 4: (9.0, 8.0, 0.0)}


class Trial:
    def __init__(self, program, folder):
        self.program, self.folder, self.papers = program, folder, folder / "Papers"
        self.on_screen = sys.platform == "linux" and "DISPLAY" in os.environ
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        self.environment["DESKTOP_MINER_HOME"] = str(folder / "home")
        self.environment["QT_QPA_PLATFORM"] = "xcb" if self.on_screen else "offscreen"

    def run(self, *arguments, typed=b""):
        command = [self.program, *map(str, arguments)]
        return subprocess.check_output(command, input=typed, cwd=self.folder, env=self.environment, timeout=120)

    def ask(self, *arguments):
        return json.loads(self.run(*arguments, "--json"))

    @contextmanager
    def running(self, *command, **streams):
        with subprocess.Popen(command, cwd=self.folder, env=self.environment, **streams) as process:
            try:
                yield process
            finally:
                process.terminate()
                try:
                    process.wait(20)
                finally:
                    process.kill()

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
        (self.papers / "numbers.txt").write_text("Pay to DE89 3704 0044 0532 0130 00. Her DNI is 54362315K.")
        builder = rars.RarBuilder()
        builder.add_bytes(b"A recipe for chutney", "recipe.txt")
        (self.papers / "old.rar").write_bytes(bytes(builder.to_bytes()))
        photo = Image.effect_mandelbrot((800, 600), (-1.6, -0.4, 0.2, 1), 60).convert("RGB")
        exif = Image.Exif()
        exif[ExifTags.IFD.GPSInfo] = LISBON
        photo.save(self.papers / "photo.jpg", exif=exif)
        photo.resize((400, 300)).save(self.papers / "small.jpg")
        (self.papers / "Inbox").mkdir()
        (self.papers / "Inbox/quote.txt").write_text("A quote for a new gutter")

    def use_commands(self):
        expect(self.run("--version").startswith(b"desktop-miner "), "it tells its version")
        expect(self.ask("index", self.papers)["added"] == len(os.listdir(self.papers)), "it indexes every file")
        expect(not self.ask("status")["states"].get("failed"), "no reader fails")
        expect(self.finds("servicing boilers", "boiler.txt"), "it finds a note")
        expect(self.finds("marmalade", "old.7z"), "it finds an archive's entry")
        expect(self.finds("Mull", "ferry.mov"), "it has MediaInfo")
        expect(self.finds("parsnips", "allotment.djvu"), "it reads DjVu")
        expect(self.finds("chutney", "old.rar"), "it reads RAR")
        expect(self.finds("place:Portugal", "photo.jpg"), "it knows where a photo was taken")
        groups = [{Path(path).name for path in group["paths"]} for group in self.ask("duplicates", "--near")]
        expect({"photo.jpg", "small.jpg"} in groups, "it has ImageHash")
        expect([len(file["kinds"]) for file in self.ask("sensitive")] == [2], "it checks an IBAN and an id number")
        for name, content in CUT_SHORT.items():
            (self.papers / name).write_bytes(content)
        self.run("index")
        for name in CUT_SHORT:
            expect(self.ask("status", self.papers / name)["code"] == "damaged", f"it has the reader for {name}")
        if find_spec("rapidocr") or shutil.which("tesseract"):
            self.run("index", "--ocr")
            expect(self.finds("dishwasher", "scan.pdf"), "it reads a scan")
        expect(self.ask("search", "garden", "--ranker", "lsi")["hits"], "it ranks by LSI")
        expect(self.ask("summarize", self.papers / "boiler.txt")["sentences"], "it splits sentences")
        expect(self.ask("clusters", "--k", 2)["clusters"], "it clusters")
        expect(self.ask("keywords", self.papers / "boiler.txt")[0]["keywords"], "it has its tagger")
        self.ask(
            "profile", "learn", "house", "--like", self.papers / "boiler.txt", "--unlike", self.papers / "roses.html"
        )
        expect(self.ask("profile", "rank", "house", "--method", "svm")["hits"], "it has scikit-learn")
        self.run("stats", "--export", self.folder / "formats.png")
        expect(Image.open(self.folder / "formats.png").width > 100, "it draws a report")

    def use_session_bus(self):
        self.environment["HOME"] = str(self.folder)
        for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"):
            (self.folder / name).mkdir(0o700)
            self.environment[name] = str(self.folder / name)
        # The .deb brings its own files for the bus.
        if self.program != "/usr/bin/desktop-miner":
            self.run("install-desktop")
        with self.running("dbus-daemon", "--session", "--print-address", stdout=subprocess.PIPE, text=True) as bus:
            self.environment["DBUS_SESSION_BUS_ADDRESS"] = bus.stdout.readline().strip()
            provider = ("local.desktop_miner.SearchProvider", "/local/desktop_miner/SearchProvider")
            found = self.call(*provider, "org.kde.krunner1.Match", "string:boiler")
            expect("boiler.txt" in found, "the desktop's search starts it, and gets an answer")
            self.use_keyring()

    def call(self, name, *message):
        command = ["dbus-send", "--session", "--print-reply", "--reply-timeout=90000", f"--dest={name}", *message]
        return subprocess.check_output(command, env=self.environment, text=True)

    def use_keyring(self):
        with pyzipper.AESZipFile(self.papers / "locked.zip", "w", encryption=pyzipper.WZ_AES) as archive:
            archive.setpassword(b"sesame")
            archive.writestr("recipe.txt", "A recipe for piccalilli")
        with open(self.papers / "letter.docx", "rb") as letter, open(self.papers / "locked.docx", "wb") as locked:
            OOXMLFile(letter).encrypt("sesame", locked)
        self.run("index")
        daemon = ("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
        with self.running(*daemon, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as keyring:
            keyring.stdin.write(b"login")
            keyring.stdin.close()
            ready = ("org.freedesktop.DBus", "/", "org.freedesktop.DBus.NameHasOwner", "string:org.freedesktop.secrets")
            soon(lambda: "true" in self.call(*ready))
            saved = json.loads(self.run("password", "add", "--json", typed=b"sesame\n"))
            expect(
                saved["files"] == 2 and self.finds("piccalilli", "locked.zip"), "a password in the keyring opens files"
            )

    def use_meaning(self):
        """In a new home, whose one English note calls for the small model."""
        (notes := self.folder / "Notes").mkdir(parents=True)
        (notes / "garage.txt").write_text("The garage replaced the brake pads and the clutch.")
        self.run("index", notes, "--meaning")
        expect(self.finds("vehicle repair", "garage.txt"), "it downloads, converts and runs the model for meaning")

    def use_window(self):
        self.run("rules", "--add", "gutter", self.papers / "House")
        self.run("inbox", self.papers / "Inbox", "--auto")
        with open(self.folder / "window.txt", "w+") as said:
            try:
                with self.running(self.program, stderr=said) as window:
                    (self.papers / "new.txt").write_text("A quince tree")
                    expect(soon(lambda: self.finds("quince", "new.txt")), "the window's watcher reads a new file")
                    expect(soon((self.papers / "House/quote.txt").exists), "it runs the features' chores")
                    if self.on_screen:
                        expect(soon(looks_right), "the window shows its icon and theme")
                    self.run("toggle")
                    expect(window.poll() is None, "the window answers a second start")
            finally:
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
        if all(map(shutil.which, ("dbus-daemon", "dbus-send", "gnome-keyring-daemon"))):
            trial.use_session_bus()
        if find_spec("onnx") and find_spec("onnxruntime"):
            Trial(trial.program, trial.folder / "Second").use_meaning()
