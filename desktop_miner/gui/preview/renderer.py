"""Draws PDF pages and pictures in a child process.

A thread is not enough: QtPdf holds the interpreter's lock while it draws, which freezes the window,
and a damaged file can crash or hang a decoder.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, QFile, QIODevice, QSize, QSizeF, Qt
from PySide6.QtGui import QGuiApplication, QImage, QImageIOHandler, QImageReader
from PySide6.QtPdf import QPdfDocument, QPdfDocumentRenderOptions

from desktop_miner.engine.home import Home
from desktop_miner.engine.passwords import SavedPasswords
from desktop_miner.engine.text import secrets
from desktop_miner.errors import MinerError
from desktop_miner.gui.plain import qt_spans
from desktop_miner.gui.preview import page_words
from desktop_miner.gui.preview.page_words import PageWord
from desktop_miner.model import Span
from desktop_miner.system.children import Child, Link
from desktop_miner.values.scans import Box, ScannedPage

# The child process imports this module, and starts faster without the library.
if TYPE_CHECKING:
    from desktop_miner.gui.calls import Worker

PIXELS = QImage.Format.Format_ARGB32_Premultiplied
_MOST_PIXELS = 6000
_MOST_MARKS = 400

_TIMEOUT_SECONDS = 15
_IDLE_SECONDS = 300


@dataclass(frozen=True)
class DrawRequest:
    path: Path
    page: int | None
    """The page of a PDF, counted from 1. None for a picture."""
    width: int
    words: frozenset[str] = frozenset()
    home: Path | None = None
    """Whose passwords to try on a locked PDF. The child fetches them from the keyring itself."""
    scan: ScannedPage | None = None
    """What OCR found on the page. The words are then marked by its boxes."""
    frame: int = 1
    """Which page of a TIFF."""


@dataclass(frozen=True)
class Drawing:
    pixels: bytes
    width: int
    height: int
    pages: int = 0
    marks: tuple[tuple[Box, ...], ...] = ()
    """The boxes of each match of the requested words, in reading order."""
    secrets: tuple[tuple[Box, ...], ...] = ()
    """The boxes of each secret in the page's text layer."""
    words: tuple[PageWord, ...] = ()


class Renderer:
    def __init__(self, worker: "Worker") -> None:
        self.worker = worker
        """The one thread that may call `draw`."""
        self._child = Child(prepare, idle_seconds=_IDLE_SECONDS, disposable=True)

    def draw(self, request: DrawRequest) -> Drawing:
        try:
            return self._child.run(partial(serve, request), lambda _: _TIMEOUT_SECONDS)
        except MinerError:
            raise
        except Exception as error:
            raise MinerError("This file could not be drawn. It may be damaged or very large.") from error

    def close(self) -> None:
        self._child.close()


def prepare() -> QGuiApplication:
    # Text in an SVG needs fonts, and fonts need an application.
    return QGuiApplication(["preview", "-platform", "offscreen"])


def serve(request: DrawRequest, _link: Link) -> Drawing:
    return draw(request)


def draw(request: DrawRequest) -> Drawing:
    # The file is closed again at once: an open one keeps a drive from being ejected.
    source = _source(request.path)
    try:
        if request.page is not None:
            drawing = _page(source, request, request.page)
        else:
            drawing = _picture(source, request.width, request.frame) or _phone_picture(request)
    finally:
        source.close()
    if scan := request.scan:
        marks = tuple(scan.boxes(*span) for span in _matches(request.words, scan.text))
        return replace(drawing, marks=marks or drawing.marks, words=page_words.of_scan(scan) or drawing.words)
    return drawing


def _source(path: Path) -> QIODevice:
    source: QIODevice = QFile(str(path))
    if re.search("[\ud800-\udfff]", str(path)):
        # Qt cannot name a file whose name is not UTF-8.
        source = buffer = QBuffer()
        try:
            buffer.setData(path.read_bytes())
        except OSError as error:
            raise MinerError(f"The file cannot be opened: {error.strerror}.") from error
    if not source.open(QIODevice.OpenModeFlag.ReadOnly):
        raise MinerError(f"The file cannot be opened: {source.errorString()}.")
    return source


def _picture(source: QIODevice, width: int, frame: int) -> Drawing | None:
    reader = QImageReader(source)
    pages = reader.imageCount() if reader.format() in (b"tif", b"tiff") else 0
    if pages > 1:
        reader.jumpToImage(min(frame, pages) - 1)
    reader.setAutoTransform(True)
    size = reader.size()
    turned = reader.transformation() & QImageIOHandler.Transformation.TransformationRotate90
    room = QSize(_MOST_PIXELS, width) if turned else QSize(width, _MOST_PIXELS)
    if size.isValid() and (size != size.boundedTo(room) or reader.format() == b"svg"):
        reader.setScaledSize(size.scaled(room, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1)))
    image = reader.read()
    return None if image.isNull() else replace(_drawing(image), pages=pages)


def _phone_picture(request: DrawRequest) -> Drawing:
    """HEIC and AVIF, which Qt does not read."""
    from PIL import Image, ImageOps

    try:
        from pi_heif import register_heif_opener  # type: ignore[import-untyped]

        register_heif_opener()
        with Image.open(request.path, formats=("HEIF", "AVIF")) as opened:
            picture = ImageOps.exif_transpose(opened).convert("RGBA")
    except Exception as error:  # The decoder may be missing, or raise anything on a damaged file.
        raise MinerError("This picture cannot be shown here. Open it to see it.") from error
    picture.thumbnail((request.width, _MOST_PIXELS))
    pixels = picture.tobytes()
    return _drawing(QImage(pixels, picture.width, picture.height, QImage.Format.Format_RGBA8888))


def _opened(source: QIODevice, home: Path | None) -> QPdfDocument:
    def attempt(password: str) -> QPdfDocument:
        document = QPdfDocument()
        document.setPassword(password)
        document.load(source)
        return document

    document = attempt("")
    if home and document.error() == QPdfDocument.Error.IncorrectPassword:
        attempts = map(attempt, SavedPasswords(Home(home)).fetch().values())
        return next((one for one in attempts if one.status() == QPdfDocument.Status.Ready), document)
    return document


def _page(source: QIODevice, request: DrawRequest, page: int) -> Drawing:
    document = _opened(source, request.home)
    if document.status() != QPdfDocument.Status.Ready or not document.pageCount():
        locked = document.error() == QPdfDocument.Error.IncorrectPassword
        raise MinerError("This PDF needs a password." if locked else "This PDF’s pages cannot be drawn.")
    number = min(page, document.pageCount()) - 1
    size = document.pagePointSize(number)
    options = QPdfDocumentRenderOptions()
    options.setRenderFlags(QPdfDocumentRenderOptions.RenderFlag.Annotations)
    pixels = size.scaled(request.width, _MOST_PIXELS, Qt.AspectRatioMode.KeepAspectRatio).toSize()
    image = document.render(number, pixels, options)
    if image.isNull():
        raise MinerError("This page cannot be drawn.")
    text = document.getAllText(number).text()
    marks = _boxes(document, number, size, qt_spans(text, _matches(request.words, text)))
    hidden = _boxes(document, number, size, qt_spans(text, [secret[:2] for secret in secrets.find(text)]))
    drawing = replace(_drawing(image), pages=document.pageCount(), marks=marks, secrets=tuple(filter(None, hidden)))
    # The page is shown even if its words cannot be selected. PDFium's errors are `RuntimeError`s.
    with suppress(RuntimeError, OSError):
        drawing = replace(drawing, words=page_words.of_pdf(request.path, number, document.password()))
    return drawing


def _boxes(document: QPdfDocument, page: int, size: QSizeF, spans: Iterable[Span]) -> tuple[tuple[Box, ...], ...]:
    found = []
    for start, end in spans:
        outlines = document.getSelectionAtIndex(page, start, end - start).bounds()
        boxes = [outline.boundingRect() for outline in outlines]
        across, down = size.width(), size.height()
        found.append(tuple((b.x() / across, b.y() / down, b.width() / across, b.height() / down) for b in boxes))
    return tuple(found)


def _matches(words: frozenset[str], text: str) -> list[Span]:
    return [match.span() for match in islice(_pattern(words).finditer(text), _MOST_MARKS)] if words else []


def _pattern(words: frozenset[str]) -> re.Pattern[str]:
    """Matches the words, also across a line break. In scripts that use spaces, only whole words match."""
    choices = []
    for word in sorted(words, key=len, reverse=True):
        letters = r"(?:[\x02\ufffe]|-\n)?".join(r"\s+" if letter == " " else re.escape(letter) for letter in word)
        choices.append(letters if max(word) >= "\u0e00" else rf"(?<![^\W_]){letters}(?![^\W_])")
    return re.compile("|".join(choices), re.IGNORECASE)


def _drawing(image: QImage) -> Drawing:
    image = image.convertToFormat(PIXELS)
    return Drawing(bytes(image.constBits()), image.width(), image.height())
