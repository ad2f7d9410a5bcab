"""What is inside a file: words to select on its pages, further pages, entries and attachments."""

import io
import zipfile

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from desktop_miner.gui.preview import page_words
from desktop_miner.values.scans import ScannedPage, Word
from tests.gui.documents import pdf


def test_words_are_selected_and_copied_with_secrets_masked(own_files, start):
    own_files({"order.pdf": pdf("Please charge the kettle to card 4111 1111 1111 1111 today")})
    user = start()
    user.select(user.search("kettle")[0])
    canvas, clipboard = user.preview.page_view.canvas, user.app.clipboard()
    user.wait(lambda: canvas.words)
    start, end = (canvas.rect_of(canvas.words[at].box).center().toPoint() for at in (1, 3))
    assert canvas.rect_of(canvas.marks[0][0]).contains(end)
    QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(canvas, end)
    QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=end)
    user.press("Ctrl+C")
    assert clipboard.text() == "charge the kettle"
    user.press("Ctrl+A")
    user.press("Ctrl+C")
    assert clipboard.text().endswith("today") and "4111" not in clipboard.text()
    user.click("Reveal")
    user.press("Ctrl+C")
    assert "4111 1111 1111 1111" in clipboard.text()


def test_a_scan_is_copied_by_its_rows():
    rows = (((Word("Tea", 0, 0, 30, 10),), (Word("2.50", 60, 0, 40, 10),)), ((Word("Thanks", 0, 50, 60, 10),),))
    words = page_words.of_scan(ScannedPage(rows, (100, 100)))
    assert page_words.copied(words, False) == "Tea\t2.50\nThanks"
    assert words[1].box == (0.6, 0, 0.4, 0.1)


def test_each_page_of_a_tiff_is_shown(own_files, start):
    red, blue = (Image.new("RGB", (200, 300), color) for color in ("red", "blue"))
    red.save(packed := io.BytesIO(), "TIFF", save_all=True, append_images=[blue])
    own_files({"fax.tif": packed.getvalue()})
    user = start()
    user.select(user.search("fax")[0])
    user.wait_to_see("Page 1 of 2")
    user.click("Next page")
    user.wait(lambda: user.preview.page_view.canvas.image.pixelColor(9, 9).name() == "#0000ff")


def test_an_attachment_opens_from_its_mail(user):
    user.select(user.search("mended")[0])
    user.wait_to_see("1 attachment")
    assert user.preview.text_view.isVisible()
    user.preview.members.files.setFocus()
    user.press("Return")
    user.wait(lambda: user.opened)
    assert user.opened[0].read_text().startswith("Bring marzipan")


def test_an_archive_lists_its_entries(own_files, start):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("2024/tax.txt", "The return")
        archive.writestr("2024/key.bin", b"\0\1")
    own_files({"bundle.zip": packed.getvalue()})
    user = start()
    user.search("ext:zip")
    user.select("bundle.zip")
    user.wait_to_see("2 entries")
    assert [hit.name for hit in user.preview.members.files.rows.hits] == ["key.bin", "tax.txt"]
    assert not user.sees("No text to show")
