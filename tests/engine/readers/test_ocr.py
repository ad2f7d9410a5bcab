import functools
import io

import pytest
from PIL import Image, ImageDraw, ImageFont

from desktop_miner.engine.readers.ocr import engines, tesseract
from desktop_miner.engine.readers.ocr.layout import FoundWord, Line, arrange
from desktop_miner.reasons import code_of
from desktop_miner.values.scans import Recognised
from tests.engine.readers.samples import documents, only, page_picture, pdf_writer, saved, text_of, written, zipped

needs_rapid = pytest.mark.skipif(not engines.rapid_models(), reason="needs RapidOCR")
needs_tesseract = pytest.mark.skipif("en" not in (tesseract.installed_languages() or ()), reason="needs Tesseract")

BILL = [
    ("Fresh bread from the oven", "3.20"),
    ("Green tea in a small tin", "14.75"),
    ("Green tea in a small tin", "14.75"),
    ("Cheese from the mountains", "8.10"),
    ("Total to be paid today", "40.80"),
]


@pytest.fixture(params=[pytest.param("rapid", marks=needs_rapid), pytest.param("tesseract", marks=needs_tesseract)])
def engine(request, monkeypatch):
    if request.param == "tesseract":
        monkeypatch.setattr(engines, "rapid_models", dict)
    return request.param


class Cache(dict):
    put = dict.__setitem__


def half_scanned_pdf():
    writer = pdf_writer("A typed page")
    writer.append(io.BytesIO(saved(page_picture("The lease ends in autumn"), "PDF", resolution=200)))
    return written(writer)


def bill(rows=BILL):
    image = Image.new("L", (760, 100 + 50 * len(rows)), "white")
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(30)
    for number, (item, price) in enumerate(rows):
        draw.text((40, 50 + 50 * number), item, font=font)
        draw.text((720, 50 + 50 * number), price, font=font, anchor="ra")
    return image


def recognise(image, cache=None, format="PNG"):
    cache = Cache() if cache is None else cache
    document = only(f"a.{format}", saved(image, format), ocr_cache=cache, ocr_languages=("en",), ocr_all_pictures=True)
    return document, cache["#1"].layout


def line(text, left, top, confidence=1.0):
    """Level, 20 pixels high, with 10 for each letter."""
    words, at = [], left
    for word in text.split():
        words.append(FoundWord(word, complex(at + 5 * len(word), top + 10), 10 * len(word)))
        at += 10 * len(word) + 10
    return Line(words, 1, at - left, 20, confidence)


def test_a_scanned_page_awaits_ocr_beside_typed_ones():
    document = only("a.pdf", half_scanned_pdf())
    assert (document.pages, document.state, document.awaits_ocr) == (["A typed page", ""], "needs-ocr", True)


def test_recognised_text_is_kept_for_each_member_and_page(engine):
    cache, ticks = Cache(), []
    data = zipped({"a.pdf": half_scanned_pdf(), "b.png": saved(page_picture("Keep this receipt"), "PNG")})
    found = documents("a.zip", data, ocr_cache=cache, ocr_languages=("xx", "en"), on_progress=lambda: ticks.append(1))
    assert "lease ends in autumn" in found[1].pages[1]
    assert "Keep this receipt" in text_of(found[2])
    assert len(cache) == len(ticks) == 2
    assert documents("a.zip", data, ocr_cache=cache) == found


def test_each_page_of_a_tiff(engine):
    data = saved(page_picture("First sheet"), "TIFF", save_all=True, append_images=[page_picture("Second sheet")])
    document = only("a.tif", data, ocr_languages=("en",))
    assert [page.splitlines()[0] for page in document.pages] == ["First sheet", "Second sheet"]


def test_tick_can_stop_the_reading(engine):
    def stop():
        raise ValueError("stop")

    with pytest.raises(ValueError, match="stop"):
        documents("a.zip", zipped({"a.pdf": half_scanned_pdf()}), ocr_languages=("en",), on_progress=stop)


def test_the_rows_of_a_bill_stay_rows(engine):
    document, _ = recognise(bill())
    assert document.pages == ["\n".join(map("\t".join, BILL))]


@needs_rapid
@pytest.mark.parametrize("angle", [90, 180, 270, 8, -30])
def test_a_turned_page_gives_the_same_rows_and_boxes_on_the_ink(angle):
    def turned(image):
        return image.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")

    document, page = recognise(turned(bill()))
    assert document.pages == ["\n".join(map("\t".join, BILL))]
    total = turned(bill([("", "")] * 4 + [("", "40.80")])).point(lambda value: 255 * (value < 128))
    ((left, top, width, height),) = page.boxes(page.text.index("40.80"), len(page.text))
    box = (left * total.width, top * total.height, (left + width) * total.width, (top + height) * total.height)
    assert box == pytest.approx(total.getbbox(), abs=18)


@needs_rapid
def test_a_scanned_pdf_keeps_rows_that_repeat():
    assert recognise(bill(), format="PDF")[0].pages[0].count("tin\t14.75") == 2


@needs_rapid
def test_8_bit_weights_read_the_same_as_the_published_ones(monkeypatch):
    pytest.importorskip("onnx")
    from desktop_miner.engine.readers.ocr import conversion, rapid

    published = engines.rapid_models()["rec"]
    assert len(conversion.with_8_bit_weights(published)) < published.stat().st_size / 2
    text = recognise(bill())[0].pages
    monkeypatch.setattr(conversion, "sums_are_exact", lambda: False)
    monkeypatch.setattr(rapid, "_model", functools.cache(rapid._model.__wrapped__))
    assert rapid._graph("rec") == published
    assert recognise(bill())[0].pages == text


@needs_rapid
def test_a_long_receipt_loses_no_row():
    rows = [(f"Item number {number}", f"{number}.50") for number in range(10, 70)]
    assert recognise(bill(rows))[0].pages == ["\n".join(map("\t".join, rows))]


@needs_rapid
@pytest.mark.parametrize("size", [(1, 1), (3000, 2), (600, 800)])
def test_a_blank_picture_has_no_text(size):
    document, page = recognise(Image.new("L", size, "white"))
    assert (document.state, page.rows) == ("name-only", ())


def test_columns_of_prose_come_one_after_the_other():
    left, right = ([f"line {number} of the {side} column of prose" for number in range(7)] for side in ("one", "two"))
    lines = [line("A heading that runs across both of the columns", 100, 0)]
    lines += [line(text, 0, 40 + 25 * number) for number, text in enumerate(left)]
    lines += [line(text, 360, 48 + 25 * number) for number, text in enumerate(right)]
    assert arrange(lines, (700, 300)).text.splitlines()[1:] == left + right


def test_a_row_in_hebrew_starts_at_the_right():
    assert arrange([line("12.50", 0, 0), line("לחם", 300, 0)], (400, 50)).text == "לחם\t12.50"


def test_text_without_boxes_is_used_until_it_is_replaced(engine):
    cache = Cache({"#1": Recognised("Fresh hread", None)})
    # Too small for a glance to take it for a page.
    data = saved(Image.new("L", (9, 9)), "PNG")
    before = only("a.png", data, ocr_cache=cache)
    assert (before.pages, before.state, before.ocr_improvable) == (["Fresh hread"], "indexed", True)
    after, page = recognise(bill(), cache)
    assert "Fresh bread" in text_of(after) and page.rows and not after.ocr_improvable


@needs_rapid
def test_a_script_that_rapidocr_lacks_is_reported_and_read_once_tesseract_has_it(monkeypatch):
    def lines(text, confidence):
        return lambda *_: [line(text, 0, 30 * number, confidence) for number in range(6)]

    monkeypatch.setattr("desktop_miner.engine.readers.ocr.rapid.read_lines", lines("oroop apen", 0.7))
    monkeypatch.setattr(tesseract, "read_lines", lines("Договор аренды", 0.9))
    monkeypatch.setattr(tesseract, "installed_languages", lambda: {"en"})
    cache = Cache()
    document, _ = recognise(bill(), cache)
    assert (document.state, code_of(document.reason), document.ocr_improvable) == ("partial", "ocr-illegible", True)
    monkeypatch.setattr(tesseract, "installed_languages", lambda: {"en", "ru"})
    document, _ = recognise(bill(), cache)
    assert document.state == "indexed" and "Договор аренды" in text_of(document)


def test_without_any_engine(monkeypatch):
    monkeypatch.setattr(tesseract, "find_tesseract", lambda: None)
    monkeypatch.setattr(engines, "rapid_models", dict)
    status = engines.status(["en"])
    assert (status.installed, status.missing) == (False, ["en"]) and "install" in status.advice
    assert only("a.pdf", half_scanned_pdf(), ocr_languages=("en",)).state == "needs-ocr"


@needs_rapid
def test_tesseract_is_asked_for_only_by_other_scripts(monkeypatch):
    monkeypatch.setattr(tesseract, "find_tesseract", lambda: None)
    assert engines.status(["de", "en"]).advice is None
    status = engines.status(["ru", "en"])
    assert (status.engines, status.languages, status.missing) == (["RapidOCR"], ["en"], ["ru"])
    assert "Tesseract" in status.advice


@pytest.mark.parametrize(("platform", "words"), [("linux", "tesseract-ocr-rus"), ("darwin", "brew"), ("win32", "rus")])
def test_advice_fits_the_platform(monkeypatch, platform, words):
    monkeypatch.setattr(tesseract, "installed_languages", lambda: {"en"})
    monkeypatch.setattr("sys.platform", platform)
    monkeypatch.setattr("shutil.which", lambda name: None)
    assert words in engines.status(["ru"]).advice
