from datetime import date, timedelta

import pytest
from PySide6.QtCore import Qt

from desktop_miner.gui.preview.facts import FactsSection
from tests.bills import bill


@pytest.fixture
def user(own_files, start):
    own_files(
        {
            "water.txt": bill("Riverside Water Ltd", "Invoice", "5 March 2023", "£1,120.10", "W-1001"),
            "roof.txt": bill(
                "Slate Roofing Ltd", "Invoice", "2 May 2024", "£300.00", "S-41", date.today() + timedelta(9)
            ),
            "quote.txt": bill("Slate Roofing Ltd", "Quotation", "1 April 2024", "£900.00", "Q-3"),
            "hotel.txt": bill("Seeblick Hotel GmbH", "Receipt", "1 June 2024", "€210.00", "H-900"),
        }
    )
    return start()


def first_row(user):
    rows = user.page.files.rows
    return rows.data(rows.index(0), Qt.ItemDataRole.AccessibleDescriptionRole) or ""


def test_a_correction_in_the_preview_shows_in_the_row_and_can_be_taken_back(user):
    user.search("riverside ")
    user.select("water.txt")
    assert "Riverside Water Ltd  ·  Invoice, £1,120.10" in first_row(user)
    user.click("Details")
    facts = user.preview.findChild(FactsSection)
    user.wait(lambda: facts.facts)

    def enter(fact, text):
        facts.fields[fact].setFocus()
        facts.fields[fact].selectAll()
        user.type(text)
        user.press("Return")

    enter("total", "lots")
    user.wait_to_see("'lots' is not an amount")
    enter("total", "1,121.50 GBP")
    user.wait(lambda: "£1,121.50" in first_row(user))
    enter("date", "6 Mar 2023")
    user.wait(lambda: "6 Mar 2023" in first_row(user))
    facts.type.click()
    user.pick("Quote")
    user.wait(lambda: "Quote" in first_row(user))
    user.click("Take back your correction of “Total”")
    user.wait(lambda: "£1,120.10" in first_row(user) and facts.fields["total"].text() == "£1,120.10")


def test_chips_narrow_by_sender_and_type_and_tab_passes_them_in_one_step(user):
    user.search("materials ")
    user.click("Sender: Slate Roofing Ltd (2)")
    assert sorted(user.names()) == ["quote.txt", "roof.txt"]
    user.context.search("materials ")
    user.click("Type: Invoice (2)")
    assert sorted(user.names()) == ["roof.txt", "water.txt"]
    chips = user.page.chips
    chips.buttons[0].setFocus()
    user.press("Right")
    assert chips.buttons[1].hasFocus()
    user.press("Tab")
    assert not chips.isAncestorOf(user.window.focusWidget())


def test_spending_and_what_is_due_lead_to_their_papers(user):
    user.context.go_to("Reports")
    user.click("Spending")
    user.wait_to_see("£1,420.10")
    view = user.page.view
    view.years.activated.emit("2023")
    assert user.sees("£1,120.10") and [paper.name for paper in view.papers.rows.items] == ["water.txt"]
    user.click("1 other currency")
    user.pick("EUR")
    assert user.sees("€210.00")
    user.click("Due soon")
    table = user.page.view.table
    user.wait(lambda: table.rows.items)
    assert table.rows.data(table.rows.index(0, 0)) == "Due in 9 days"
    table.setFocus()
    table.selectRow(0)
    user.press("Return")
    assert user.names() == ["roof.txt"]


def test_a_correction_is_saved_though_its_field_still_has_the_focus(user, library):
    user.search("slate ")
    user.select(user.names()[0])
    place = user.page.files.current.place
    user.click("Details")
    facts = user.preview.findChild(FactsSection)
    user.wait(lambda: facts.facts)
    facts.fields["reference"].setFocus()
    facts.fields["reference"].selectAll()
    user.type("R-77")
    user.page.files.step(1)
    user.wait(lambda: library.facts.of(place)[0].reference == "R-77")
