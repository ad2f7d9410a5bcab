import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf.generic import NameObject

from desktop_miner.engine.text.characters import LINE_HYPHEN
from tests.engine.readers.samples import only, pdf, pdf_stream, pdf_writer, written

LEFT = [
    "The tenant shall pay the rent on the",
    "first day of each month and shall keep",
    "the flat in good order, as the agree-",
    "ment of both parties says, and leave it",
    "clean at the end of the notice",
]
RIGHT = [
    "period that the law sets. The landlord",
    "will repair the heating within a week",
    "of being told, and will return the whole",
    "deposit when the keys are handed back",
    "to the caretaker of the building.",
]


def drawn(*pieces, mapping=None, turned=False):
    """A page of (x, y, text) in that order. `mapping` is what the font says that some characters are."""
    writer = pdf_writer("")
    page = writer.pages[0]
    content = "".join(f"BT /F1 12 Tf {x} {y} Td [({text})] TJ ET " for x, y, text in pieces)
    page.replace_contents(pdf_stream("0 1 -1 0 595 0 cm " * turned + content))
    page.rotate(90 * turned)
    if mapping:
        pairs = " ".join(f"<{ord(code):02x}> <{text.encode('utf-16-be').hex()}>" for code, text in mapping.items())
        cmap = pdf_stream(f"begincmap {len(mapping)} beginbfchar {pairs} endbfchar endcmap")
        page["/Resources"]["/Font"]["/F1"][NameObject("/ToUnicode")] = writer._add_object(cmap)
    return only("a.pdf", written(writer))


def column(x, lines):
    return [(x, 500 - 16 * number, line) for number, line in enumerate(lines)]


def spelt(*glyphs):
    """One line whose glyphs, from left to right, the font maps to these texts."""
    codes = {glyph: chr(ord("A") + number) for number, glyph in enumerate(sorted(set(glyphs) - {" "}))}
    line = "".join(codes.get(glyph, " ") for glyph in glyphs)
    return drawn((50, 500, line), mapping={code: glyph for glyph, code in codes.items()})


def test_letter_spacing_is_taken_out_and_words_stay_apart():
    tracked = ")-300(".join("Tax Invoice:")
    assert drawn((50, 500, tracked)).pages == ["Tax Invoice:"]
    assert only("a.pdf", pdf("R E N T A L   T E R M S Page 1")).pages == ["RENTAL TERMS Page 1"]


def test_single_letters_in_a_table_stay_apart():
    assert drawn(*[(50 + 40 * day, 500, letter) for day, letter in enumerate("MTWTF")]).pages == ["M T W T F"]


def test_spaces_between_ideographs_go_unless_they_part_cells():
    assert spelt(*"賃 貸 借 契約 書").pages == ["賃貸借契約書"]
    cells = drawn((50, 500, "AB"), (200, 500, "CD"), mapping=dict(zip("ABCD", "合計金額", strict=True)))
    assert cells.pages == ["合計 金額"]


@pytest.mark.parametrize("stand_in", ["\u019f", "\ufffd", "\ue00f", "\U0010019f", "\x1a"])
def test_a_ligature_with_a_wrong_character_is_restored(stand_in):
    document = drawn((50, 500, "Your vaccina#on cer#ficate"), mapping={"#": stand_in})
    assert (document.pages, document.state) == (["Your vaccination certificate"], "indexed")


def test_each_ligature_is_learnt_from_known_words_and_used_in_names():
    document = drawn((50, 500, "The o#cial le$er from She#eld to Pa$ani"), mapping={"#": "\ue001", "$": "\ue002"})
    assert document.pages == ["The official letter from Sheffield to Pattani"]


def test_bullets_and_real_letters_are_no_ligatures():
    document = drawn((50, 500, "#Trains to $saka #Tickets"), mapping={"#": "\uf0b7", "$": "Ō"})
    assert (document.pages, document.state) == (["\uf0b7Trains to Ōsaka \uf0b7Tickets"], "indexed")


def test_a_ligature_that_no_word_explains_goes_to_ocr():
    assert drawn((50, 500, "Ihre Besta#gung ist fer#g"), mapping={"#": "\ue001"}).state == "needs-ocr"


def test_letters_that_stand_for_other_letters_go_to_ocr():
    line = "QcW aWTUeXTUNW^ sWcTXRSa# ]NOPQRSOd RZ`UWZWOQTQRSO " * 2
    assert drawn(*column(20, [line] * 4), mapping={"#": "\x06"}).state == "needs-ocr"


@pytest.mark.parametrize("glyphs", [("م", "لا", "س"), ("\ufee1", "\ufefc", "\ufeb3")])
def test_arabic_ligatures_keep_their_order(glyphs):
    assert spelt(*glyphs).pages == ["سلام"]


def test_indic_vowel_signs_follow_their_consonants():
    assert spelt(*"िकराया िप्रय").pages == ["किराया प्रिय"]
    assert spelt(*"ெதாைக").pages == ["தொகை"]
    assert spelt(*"किराया प्रिय").pages == ["किराया प्रिय"]


def test_indic_words_with_unmapped_glyphs_go_to_ocr():
    assert spelt(*"\ue001कराया \ue001बजली का").state == "needs-ocr"


def test_columns_drawn_line_by_line_are_read_one_after_the_other():
    pieces = [piece for pair in zip(column(50, LEFT), column(290, RIGHT), strict=True) for piece in pair]
    assert drawn(*pieces).pages == ["\n".join(LEFT + RIGHT).replace("-\n", LINE_HYPHEN)]


def test_a_table_of_words_keeps_its_rows():
    left, right = ["Boiler service with new valve"] * 5, ["Paid from the joint account"] * 5
    pieces = [piece for pair in zip(column(50, left), column(290, right), strict=True) for piece in pair]
    assert drawn(*pieces).pages == ["\n".join([f"{left[0]} {right[0]}"] * 5)]


@pytest.mark.parametrize("turned", [False, True])
def test_a_bill_drawn_column_by_column_comes_out_in_rows(turned):
    amounts = column(450, ["12.00", "1,148.50", "EUR 1,160.50"])
    dates = column(50, ["01.03.2024", "02.03.2024"])
    labels = column(150, ["Standing charge", "Water used", "Total due"])
    assert drawn((50, 560, "Northern Water"), *dates, *labels, *amounts, turned=turned).pages[0].splitlines() == [
        "Northern Water",
        "01.03.2024 Standing charge 12.00",
        "02.03.2024 Water used 1,148.50",
        "Total due EUR 1,160.50",
    ]


def test_addresses_side_by_side_and_prose_beside_figures_stay_whole():
    first, second = ["Kim Lee", "35 Mill Road", "Oban"], ["Ana Diaz", "8 Quay Street", "Leith"]
    page = drawn(*column(50, first), *column(300, second), (50, 300, "Total"), (50, 200, "Thanks"), (300, 300, "9.90"))
    assert page.pages[0].splitlines() == [*first, *second, "Total 9.90", "Thanks"]
    assert drawn(*column(50, RIGHT), *column(400, ["0.25", "0.50"])).pages[0].splitlines() == [*RIGHT, "0.25", "0.50"]


@settings(max_examples=60)
@given(st.lists(st.sampled_from([*RIGHT, "12.00", "Total:", "S P A C E D", "x", "3 May 2024"]), max_size=12), st.data())
def test_no_layout_loses_or_doubles_a_character(texts, data):
    places = data.draw(st.permutations([(x, y) for x in (20, 300) for y in range(500, 380, -16)]))
    document = drawn(*[(*place, text) for place, text in zip(places, texts, strict=False)])
    assert sorted("".join(document.pages[0].split())) == sorted("".join(texts).replace(" ", ""))


def test_a_pdf_without_text_is_found_by_name_only():
    assert only("a.pdf", pdf("", " ")).state == "name-only"


def test_other_data_after_the_end_is_no_sign_of_a_cut():
    assert only("a.pdf", pdf("Whole") + bytes(range(256)) * 40).state == "indexed"
