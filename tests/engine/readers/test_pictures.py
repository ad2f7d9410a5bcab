import random

from PIL import Image, ImageOps, PngImagePlugin
from PIL.ExifTags import IFD, Base

from tests.engine.readers.samples import (
    mp3,
    only,
    page_picture,
    saved,
    stored,
    text_of,
)


def photo():
    return Image.merge("RGB", [Image.linear_gradient("L").rotate(angle) for angle in (0, 90, 180)]).resize((1200, 900))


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


def test_only_pictures_with_print_await_ocr():
    dim = page_picture("Keep this receipt").point(lambda value: 40 + value // 2).rotate(4, fillcolor=60)
    assert only("a.jpg", saved(dim, "JPEG")).state == "needs-ocr"
    assert only("a.jpg", saved(photo(), "JPEG")).state == "name-only"
    assert only("a.jpg", saved(photo(), "JPEG"), ocr_all_pictures=True).state == "needs-ocr"


def test_a_paper_on_a_rough_table_awaits_ocr_and_the_table_does_not():
    table = Image.frombytes("L", (300, 225), random.Random(1).randbytes(300 * 225)).resize((2400, 1800))
    assert only("a.jpg", saved(table, "JPEG")).state == "name-only"
    table.paste(page_picture("Keep this receipt").point(lambda value: 30 + value * 2 // 3), (900, 400))
    assert only("a.jpg", saved(table, "JPEG")).state == "needs-ocr"


def test_a_wide_dark_screenshot_awaits_ocr_and_an_icon_does_not():
    screen = ImageOps.invert(page_picture("Your parcel is on its way")).crop((0, 100, 850, 500))
    assert only("a.png", saved(screen, "PNG")).state == "needs-ocr"
    assert only("a.png", saved(screen.resize((128, 60)), "PNG")).state == "name-only"
