"""Where Tesseract is, and how to get it."""

import os
import shutil
import subprocess
import sys

NO_CONSOLE_WINDOW: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)


def find_tesseract() -> str | None:
    """A program started from the desktop lacks the shell's PATH, so the usual places are tried too."""
    places: list[str] = []
    if sys.platform == "win32":
        roots = (os.environ.get("PROGRAMFILES", ""), os.path.expandvars(r"%LOCALAPPDATA%\Programs"))
        places = [os.path.join(root, "Tesseract-OCR") for root in roots if root]
    elif sys.platform == "darwin":
        places = ["/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin"]
    return shutil.which("tesseract") or shutil.which("tesseract", path=os.pathsep.join(places))


def how_to_install(languages: list[str] | None) -> str:
    """How to get these Tesseract languages, or Tesseract itself for None."""
    if sys.platform == "win32":
        if languages is None:
            return "run: winget install UB-Mannheim.TesseractOCR"
        return f"run Tesseract's installer again and tick these under Additional language data: {', '.join(languages)}"
    if sys.platform == "darwin":
        return "run: brew install " + ("tesseract" if languages is None else "tesseract-lang")
    for manager, command, program, language_prefix in (
        ("dnf", "dnf install", "tesseract", "tesseract-langpack-"),
        ("pacman", "pacman -S", "tesseract tesseract-data-eng", "tesseract-data-"),
        ("zypper", "zypper install", "tesseract-ocr", "tesseract-ocr-traineddata-"),
    ):
        if shutil.which(manager):
            return f"run: sudo {command} " + (" ".join(language_prefix + name for name in languages or ()) or program)
    packages = " ".join(f"tesseract-ocr-{name.replace('_', '-')}" for name in languages or ())
    return f"run: sudo apt install {packages or 'tesseract-ocr'}"
