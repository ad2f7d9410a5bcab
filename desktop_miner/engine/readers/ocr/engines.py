"""Which engines are installed, and which languages they read."""

from importlib.util import find_spec
from pathlib import Path

from desktop_miner.engine.readers.ocr import tesseract
from desktop_miner.model import OcrStatus
from desktop_miner.system.tesseract import how_to_install

BEYOND_RAPID = frozenset(
    ("ar", "bg", "bn", "el", "fa", "he", "hi", "hy", "ko", "ne", "ru", "sr", "ta", "th", "uk", "vi", "yi")
)
"""Languages with letters that RapidOCR's model lacks. It knows Chinese, Japanese and the other Latin alphabets."""


def rapid_models() -> dict[str, Path]:
    """The detector and the recogniser in RapidOCR's wheel. Empty if they cannot be run here."""
    package = find_spec("rapidocr") if find_spec("onnxruntime") else None
    for folder in (package and package.submodule_search_locations) or ():
        models = {name: Path(folder, "models", f"PP-OCRv6_{name}_small.onnx") for name in ("det", "rec")}
        if all(path.exists() for path in models.values()):
            return models
    return {}


def status(wanted: list[str]) -> OcrStatus:
    """What can be read of these languages, and how to get the rest."""
    has_rapid, installed = bool(rapid_models()), tesseract.installed_languages()
    engines = ["RapidOCR"] * has_rapid + ["Tesseract"] * (installed is not None)
    readable = [code for code in wanted if code in (installed or ()) or (has_rapid and code not in BEYOND_RAPID)]
    missing = [code for code in wanted if code not in readable]
    names = [tesseract.NAMES[code] for code in missing if code in tesseract.NAMES]
    advice = f"To read scans in all your languages, {how_to_install(names)}" if names else None
    if installed is None and missing:
        scans = "Scans in some of your languages" if has_rapid else "On this computer, scans"
        advice = f"{scans} are read with the free program Tesseract. To install it, {how_to_install(None)}"
    return OcrStatus(bool(engines), readable, missing, advice, engines)
