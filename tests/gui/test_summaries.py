"""The Summary tab, masking in the preview, and the Library page's sensitive files."""

import pytest
from PySide6.QtGui import QColor, QGuiApplication

from desktop_miner.gui.library.sensitive import SensitiveFilesCard
from desktop_miner.gui.preview import renderer
from desktop_miner.gui.preview.summaries import show_summary
from desktop_miner.library import Library
from desktop_miner.model import Place
from tests.gui.documents import pdf

TALK = (
    'Dr. Anna Nwosu will give a talk on "Growing Moss on Walls" on 7 March 2025 at 3:30 pm in Room 12. '
    "Green moss <b>likes</b> damp walls. Dry walls kill green moss within weeks. Her team counts the spores by hand."
)


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    base = tmp_path_factory.mktemp("glance")
    (base / "Papers").mkdir()
    for name, content in {
        "talk.txt": TALK.encode(),
        "letter.txt": b"Anna Nwosu sent the moss on 7 March 2025.",
        "router.txt": b"Router\npassword: Tr0ub4dor&3\n",
        "modem.txt": b"Modem by the router\npassword: Blue7horse\n",
        "invoice.pdf": pdf("Invoice to pay with 4111 1111 1111 1111"),
        "diary.txt": b"The heron stood in the cold river all day.\n\n" * 8000,
    }.items():
        (base / "Papers" / name).write_bytes(content)
    with Library(base / "home") as library:
        library.index(base / "Papers")
    return base


def open_summary(user, query, name):
    user.search(query)
    user.select(name)
    user.click("Summary")


def test_the_summary_has_a_length_and_a_click_searches(user):
    open_summary(user, "spores", "talk.txt")
    user.wait_to_see("Friday, 7 March 2025")
    assert user.sees("Green moss <b>likes</b>") or user.sees("Dry walls kill")
    user.click("Length")
    user.pick("1 sentence")
    user.wait(lambda: user.sees("counts the spores") and not user.sees("will give a talk"))
    user.click("Search for 7 March")
    assert (user.box.text(), sorted(user.names())) == ('"7 March 2025"', ["letter.txt", "talk.txt"])


def test_an_event_is_saved(user, tmp_path):
    open_summary(user, "spores", "talk.txt")
    user.click("Save as .ics")
    user.pick_path(tmp_path / "moss.ics")
    user.wait_to_see("Saved moss.ics")
    assert "DTSTART:20250307T153000" in (tmp_path / "moss.ics").read_text()


def test_a_long_document_is_summarized_too(user):
    open_summary(user, "heron", "diary.txt")
    user.click("Search for cold river")
    assert user.box.text() == "cold river"


def test_a_secret_shows_only_on_request_and_only_in_that_file(user):
    def text():
        return user.preview.text_view.toPlainText()

    user.search("router")
    user.select("router.txt")
    assert "password: •••" in text()
    user.click("Reveal")
    user.wait(lambda: "Tr0ub4dor&3" in text())
    user.select("modem.txt")
    user.wait(lambda: "Modem" in text())
    assert "Blue7horse" not in text()


def test_a_pdfs_page_has_its_secret_covered(user):
    user.search("invoice")
    user.select("invoice.pdf")
    canvas = user.preview.page_view.canvas
    user.wait(lambda: canvas.secrets)

    def colours():
        patch = canvas.grab(canvas.rect_of(canvas.secrets[0][0]).toRect()).toImage()
        return {QColor(patch.pixel(x, y)).name() for x in range(patch.width()) for y in range(patch.height())}

    assert len(colours()) == 1
    user.click("Reveal")
    user.wait(lambda: len(colours()) > 1)


def test_emoji_before_a_secret_do_not_shift_its_cover(qapp, tmp_path):
    def drawn(tilde):
        (tmp_path / "page.pdf").write_bytes(pdf("~~~~~~ Router Password: Blue7horse", tilde=tilde))
        return renderer.draw(renderer.DrawRequest(tmp_path / "page.pdf", 1, 600, frozenset(["Router"])))

    plain, emoji = drawn("*"), drawn("🎈")
    assert plain.secrets and (emoji.secrets, emoji.marks) == (plain.secrets, plain.marks)


def test_a_file_is_marked_from_its_details(user, library, papers):
    user.search("spores")
    user.select("talk.txt")
    user.click("Details")
    user.click("Mark as sensitive")
    user.wait_to_see("Marked by you")
    assert library.documents.sensitive.of(papers / "talk.txt").kept_out


def test_the_library_page_lists_clears_and_takes_words(user):
    user.context.go_to("Library")
    user.click("Sensitive")
    user.wait_to_see("3 files, 3 of them kept out")
    user.click("Not sensitive")
    user.wait_to_see("2 files, 2 of them kept out")
    user.page.findChild(SensitiveFilesCard).words.field.setFocus()
    user.type("spore*")
    user.press("Return")
    user.wait_to_see("3 files, 3 of them kept out")
    user.click("Remove spore*")
    user.click("Undo clearing")
    user.wait(lambda: user.sees("3 files, 3 of them") and user.sees("invoice.pdf: Card number. It stays out"))


def test_a_set_is_summarized_in_a_dialog(user, papers):
    places = [Place(str(papers / name)) for name in ("letter.txt", "router.txt")]
    show_summary(user.window, user.context, "Moss", places)
    user.wait_to_see("1 sensitive document left out")
    user.click("Open letter.txt")
    user.wait(lambda: user.opened == [papers / "letter.txt"])
    user.click("Copy")
    assert QGuiApplication.clipboard().text() == "Anna Nwosu sent the moss on 7 March 2025."
    user.click("Close")


def test_a_refused_word_stays_in_the_field(user):
    user.context.go_to("Library")
    user.click("Sensitive")
    field = user.page.findChild(SensitiveFilesCard).words.field
    field.setFocus()
    user.type("$*")
    user.press("Return")
    user.wait_to_see("holds no letter or digit")
    assert field.text() == "$*"
    field.setText("spore*")
    user.press("Return")
    user.wait(lambda: not field.text())
