import io

import pytest
from PIL import Image, PngImagePlugin
from PIL.ExifTags import IFD, Base

from desktop_miner.engine.readers import ocr
from tests.engine.readers.samples import (
    documents,
    mp3,
    only,
    page_picture,
    pdf_writer,
    saved,
    stored,
    text_of,
    written,
    zipped,
)

needs_tesseract = pytest.mark.skipif("en" not in (ocr.installed_languages() or ()), reason="needs Tesseract")


class Cache(dict):
    put = dict.__setitem__


def photo():
    return Image.merge("RGB", [Image.linear_gradient("L").rotate(angle) for angle in (0, 90, 180)]).resize((1200, 900))


def half_scanned_pdf():
    writer = pdf_writer("A typed page")
    writer.append(io.BytesIO(saved(page_picture("The lease ends in autumn"), "PDF", resolution=200)))
    return written(writer)


def test_a_photos_properties():
    exif = Image.Exif()
    exif[Base.Model], exif[Base.ImageDescription] = "Pinhole 2", "Möwen".encode()
    exif[Base.XPKeywords] = "harbour\0".encode("utf-16-le")
    exif.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = "2019:07:20 18:05:00"
    xmp = b"<Description><title><li>Evening</li></title><subject><li>gulls</li><li>boats</li></subject></Description>"
    document = only("a.jpg", saved(photo(), "JPEG", exif=exif, xmp=xmp))
    assert (document.title, document.date.isoformat(), document.state) == ("Evening", "2019-07-20T18:05:00", "indexed")
    assert set(text_of(document).splitlines()) == {"gulls, boats", "harbour", "Möwen", "Pinhole 2"}


def test_png_text():
    info = PngImagePlugin.PngInfo()
    info.add_text("Description", "Floor plan")
    assert only("a.png", saved(Image.new("L", (9, 9)), "PNG", pnginfo=info)).pages == ["Floor plan"]


def test_heic():
    document = only("a.HEIC", stored("page.heic"))
    assert (document.pages, document.state) == (["Harbour dues"], "needs-ocr")


def test_audio_tags():
    document = only("a.mp3", mp3(TIT2="Été", TPE1="The Keepers", TALB="Foghorn"))
    assert (document.title, document.author, document.pages) == ("Été", "The Keepers", ["Foghorn"])


def test_audio_is_known_by_its_content():
    assert only("a.wav", mp3(TIT2="Été")).title == "Été"


def test_only_pictures_of_pages_await_ocr():
    dim = page_picture("Keep this receipt").point(lambda value: 40 + value // 2).rotate(4, fillcolor=60)
    assert only("a.jpg", saved(dim, "JPEG")).state == "needs-ocr"
    assert only("a.jpg", saved(photo(), "JPEG")).state == "name-only"
    assert only("a.jpg", saved(photo(), "JPEG"), ocr_all_pictures=True).state == "needs-ocr"


def test_a_scanned_page_awaits_ocr_beside_typed_ones():
    document = only("a.pdf", half_scanned_pdf())
    assert (document.pages, document.state, document.awaits_ocr) == (["A typed page", ""], "needs-ocr", True)


@needs_tesseract
def test_recognised_text_is_kept_for_each_member_and_page():
    cache, ticks = Cache(), []
    data = zipped({"a.pdf": half_scanned_pdf(), "b.png": saved(page_picture("Keep this receipt"), "PNG")})
    found = documents("a.zip", data, ocr_cache=cache, ocr_languages=("xx", "en"), on_progress=lambda: ticks.append(1))
    assert "lease ends in autumn" in found[1].pages[1]
    assert "Keep this receipt" in text_of(found[2])
    assert len(cache) == len(ticks) == 2
    assert documents("a.zip", data, ocr_cache=cache) == found


@needs_tesseract
def test_each_page_of_a_tiff():
    data = saved(page_picture("First sheet"), "TIFF", save_all=True, append_images=[page_picture("Second sheet")])
    document = only("a.tif", data, ocr_languages=("en",))
    assert [page.splitlines()[0] for page in document.pages] == ["First sheet", "Second sheet"]


@needs_tesseract
def test_tick_can_stop_the_reading():
    def stop():
        raise ValueError("stop")

    with pytest.raises(ValueError, match="stop"):
        documents("a.zip", zipped({"a.pdf": half_scanned_pdf()}), ocr_languages=("en",), on_progress=stop)


def test_without_tesseract(monkeypatch):
    monkeypatch.setattr(ocr, "find_tesseract", lambda: None)
    assert ocr.installed_languages() is None
    assert only("a.pdf", half_scanned_pdf(), ocr_languages=("en",)).state == "needs-ocr"


@pytest.mark.parametrize(("platform", "words"), [("linux", "tesseract-ocr-deu"), ("darwin", "brew"), ("win32", "deu")])
def test_advice_fits_the_platform(monkeypatch, platform, words):
    monkeypatch.setattr("sys.platform", platform)
    monkeypatch.setattr("shutil.which", lambda name: None)
    assert words in ocr.advice(["de"])
    assert "install" in ocr.advice(None)
