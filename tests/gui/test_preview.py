import multiprocessing
import os
import sys

import pytest
from PIL import Image, ImageDraw, ImageFont
from PySide6.QtGui import QColor

from desktop_miner.engine.readers.ocr import engines
from desktop_miner.errors import MinerError
from desktop_miner.gui.preview.renderer import DrawRequest, draw
from desktop_miner.gui.preview.similar import Similar
from desktop_miner.gui.preview.text_view import TextView, reflowed
from tests.gui.documents import pdf


def look_at(user, query):
    user.select(user.search(query)[0])
    return user.preview


def marked(preview):
    return [selection.cursor.selectedText() for selection in preview.text_view.extraSelections()]


def test_marks_fit_after_emoji_and_windows_line_ends(user):
    preview = look_at(user, "balloon")
    assert marked(preview) == ["balloon", "balloon"]
    for position in ("1 of 2", "2 of 2", "1 of 2"):
        assert preview.matches.text() == f"Match {position}"
        user.press("F3")


def test_next_and_previous_cross_the_parts_of_a_long_text(user):
    preview = look_at(user, "kingfisher")
    assert preview.position.preview.parts > 1
    lines = set()
    for keys in ("F3", "Shift+F3"):
        before = preview.position
        user.press(keys)
        user.wait(lambda before=before: preview.position != before)
        assert marked(preview) == ["kingfisher"]
        lines.add(preview.text_view.textCursor().block().text())
    assert lines == {"A kingfisher at the start.", "A kingfisher at the end."}


def test_a_pdf_shows_its_real_page_at_the_match(user):
    preview = look_at(user, "clicks")
    user.wait_to_see("Page 2 of 3")
    ((box,),) = preview.page_view.canvas.marks
    assert box[1] == pytest.approx(0.74, abs=0.02)
    user.click("Next page")
    user.wait(lambda: user.sees("Page 3 of 3") and not preview.page_view.canvas.marks)
    user.click("Text")
    assert marked(preview) == ["clicks"]


@pytest.mark.skipif(not engines.status(["en"]).languages, reason="needs RapidOCR or Tesseract")
@pytest.mark.parametrize("name", ["ticket.png", "ticket.pdf"])
def test_matches_are_marked_on_a_scan(user, library, papers, name):
    page = Image.new("L", (1000, 1000), "white")
    for top in (100, 700):
        ImageDraw.Draw(page).text((500, top), "Funicular day ticket", font=ImageFont.load_default(40))
    page.save(papers / name)
    library.index(ocr=True)
    canvas = look_at(user, "funicular").page_view.canvas
    user.wait(lambda: len(canvas.marks) == 2)
    assert [box[:2] for (box,) in canvas.marks] == [pytest.approx((0.5, top), abs=0.02) for top in (0.1, 0.7)]
    user.press("F3")
    user.wait(lambda: canvas.current == 1)


def test_a_picture_is_scaled_to_fit_and_drawing_survives_a_crash(user):
    preview = look_at(user, "sunset")
    canvas = preview.page_view.canvas
    user.wait(lambda: not canvas.image.isNull())
    assert canvas.image.pixelColor(5, 5) == QColor("red")
    assert canvas.image.width() < preview.width()

    for child in multiprocessing.active_children():
        child.kill()
        child.join()
    user.click("Zoom")
    user.wait(lambda: canvas.image.width() > preview.width())


def test_a_file_that_could_not_be_read_says_why(user, library, papers):
    look_at(user, "broken")
    user.wait_to_see("No text to show")
    assert user.sees(library.status_of(papers / "broken.pdf").reason[1:])


def test_details_explain_the_score_and_list_copies(user, papers):
    look_at(user, "quince")
    copy = user.page.files.current.copies[0]
    user.click("Details")
    user.wait_to_see("What each word")
    user.click("Show Papers")
    user.wait(lambda: [str(path) for path in user.shown] == [copy])


def test_a_mail_shows_who_wrote_it(user):
    look_at(user, "mended")
    assert user.sees("From: Nora Quill")


def test_similar_files_follow_the_selection(user):
    preview = look_at(user, "plum")
    user.click("Similar")
    files = preview.findChild(Similar).files
    user.wait(lambda: files.current and files.current.name == "pear cake.txt")
    look_at(user, "almonds")
    user.wait(lambda: files.current and files.current.name == "plum cake.txt")


def test_an_offline_file_shows_its_stored_text(own_files, library, start, tmp_path):
    folder = own_files({"ferry.pdf": pdf("The ferry leaves the harbour at nine in the morning.")})
    folder.rename(tmp_path / "unplugged")
    library.index()
    user = start()
    preview = look_at(user, "harbour")
    assert user.sees("Offline")
    assert marked(preview) == ["harbour"]
    user.press("Return")
    user.wait(user.window.toast.isVisible)
    assert user.opened == []


def test_the_preview_follows_an_edit(own_files, start):
    own_files({"plan.txt": "Meet at the lighthouse at six"})
    user = start()
    preview = look_at(user, "lighthouse")
    own_files({"plan.txt": "Meet at the lighthouse at ten"})
    user.wait(lambda: "ten" in preview.text_view.toPlainText())


@pytest.mark.skipif(sys.platform != "linux", reason="other file systems refuse this name")
def test_a_pdf_is_drawn_whatever_its_name(qapp, tmp_path):
    path = tmp_path / os.fsdecode(b"men\xfc.pdf")
    path.write_bytes(pdf("soup, soups and more soup"))
    drawing = draw(DrawRequest(path, 1, 300, frozenset({"soup"})))
    assert (drawing.width, drawing.height, len(drawing.marks)) == (300, 400, 2)
    path.unlink()
    with pytest.raises(MinerError, match="cannot be opened"):
        draw(DrawRequest(path, 1, 300))


@pytest.mark.parametrize("name", ["photo.jpg", "photo.avif"])
def test_a_photo_is_drawn_upright(qapp, tmp_path, name):
    on_its_side = Image.Exif()
    on_its_side[0x0112] = 6
    Image.new("RGB", (800, 400)).save(tmp_path / name, exif=on_its_side)
    drawing = draw(DrawRequest(tmp_path / name, None, 200))
    assert (drawing.width, drawing.height) == (200, 400)


def test_a_sheets_cells_stand_in_columns(start):
    view = TextView(start().context.theme)
    text = "Item\tCost\nA new valve for the boiler\t240\nRoof\t1800"
    view.show_text(text, [], None, in_columns=True)
    view.show()

    def left_of(position):
        cursor = view.textCursor()
        cursor.setPosition(position)
        return view.cursorRect(cursor).left()

    (column,) = {left_of(text.index(cell)) for cell in ("Cost", "240", "1800")}
    assert column > left_of(text.index("\t240")) + 10
    view.deleteLater()


def test_wrapped_prose_is_joined_up_but_lists_and_code_are_not():
    prose = "The fitter came on Monday and said that the old valve would\nhave to go.\neggs\nflour"
    assert reflowed(prose, "note.txt") == prose.replace("would\n", "would ")
    assert reflowed(prose, "note.py") == prose
    assert reflowed('item,cost\n"roof, north",1800', "costs.csv") == 'item\tcost\n"roof, north"\t1800'
