import json
import math
import os
import shutil
import sys
from datetime import date

import numpy as np
import pytest
from PIL import Image

from desktop_miner.engine.text.characters import fold, unaccent
from desktop_miner.errors import MinerError, QueryError
from desktop_miner.features.facts import facts_pass
from desktop_miner.model import Place
from desktop_miner.values.facts import TYPES, Money
from tests.shelf import wait_until


def bill(issuer="Quillmere Water Ltd", day="14/03/2024", total="£41.20", more=""):
    return f"{issuer}\n7 Weir Road\nInvoice\nDate: {day}\n{more}\nTotal {total}\n"


def facts(shelf, name):
    return shelf.library.facts.of(shelf.root / name)[0]


def columns(shelf, name):
    with shelf.library._space.reading() as index:
        found, document = index.facts.columns(), index.catalog.document_id(str(shelf.root / name), None)
        assert len(found["type"]) == index.snapshots.matrix().size
        values = {key: found[key][document] for key in ("issuer", "type", "date", "due", "total", "currency")}
        return values | {"name": found.issuers.get(values["issuer"])}


def test_indexing_leaves_the_facts_as_arrays(shelf):
    shelf.fill({"a.txt": bill(more="Due date: 28/03/2024"), "note.txt": "Buy milk."})
    paper, note = columns(shelf, "a.txt"), columns(shelf, "note.txt")
    assert (paper["name"], TYPES[paper["type"]]) == ("Quillmere Water Ltd", "invoice")
    assert (paper["date"], paper["due"]) == (date(2024, 3, 14), date(2024, 3, 28))
    assert (paper["total"], paper["currency"]) == (41.2, "GBP")
    assert (note["issuer"], note["type"], note["currency"]) == (0, 0, "")
    assert np.isnat(note["date"]) and math.isnan(note["total"])
    assert not facts_pass.is_due(shelf.library._space)


def test_a_document_that_takes_a_free_id_has_no_old_facts(shelf):
    shelf.fill({"a.txt": bill()})
    assert columns(shelf, "a.txt")["name"]
    shelf.fill({"a.txt": "Now it is a note."})
    assert columns(shelf, "a.txt")["name"] is None
    assert facts(shelf, "a.txt").total is None


def test_the_date_becomes_the_documents_and_follows_a_rename(shelf):
    shelf.fill({"a.txt": bill(day="05/03/2023"), "notes 2021-06-30.txt": "Water the plants."})
    assert shelf.found("date:2023-03-05") == ["a.txt"]
    assert shelf.found("date:2021-06-30") == ["notes 2021-06-30.txt"]
    (shelf.root / "notes 2021-06-30.txt").rename(shelf.root / "notes.txt")
    shelf.index()
    assert shelf.found("date:2021") == []
    assert facts(shelf, "notes.txt").date is None
    assert not shelf.faults()


def test_an_issuers_other_papers_settle_the_order_of_a_date(shelf):
    shelf.fill({"a.txt": bill(day="04/05/2019", total="$9.00")})
    assert facts(shelf, "a.txt").date is None
    shelf.fill({"b.txt": bill(day="06/25/2019", total="$9.00")})
    assert facts(shelf, "a.txt").date == "2019-04-05"
    assert shelf.found("date:2019-04-05") == ["a.txt"]


def test_an_issuers_spellings_are_one_issuer(shelf):
    spellings = ["Quillmere Water Ltd", "Quillmere Water Ltd", "QUILLMERE WATER", "Quilimere Water Limited"]
    shelf.fill({f"{n}.txt": bill(name, total=f"£{n + 1}.00") for n, name in enumerate(spellings)})
    assert {one.issuer for one in shelf.library.facts.of(shelf.root)} == {"Quillmere Water Ltd"}
    assert len({columns(shelf, f"{n}.txt")["issuer"] for n in range(4)}) == 1


def test_the_user_is_never_the_issuer(shelf):
    own = "Sanne Kuipers\nLindelaan 14\n3818 AB Amersfoort\n"
    senders = ["Eemlicht B.V.", "Waterkring B.V.", "Netsnel B.V.", "Tuinhulp B.V.", "Dakwerk B.V."]
    papers = {
        f"{name}.txt": f"{name}\nKamp {n + 1}\n381{n} AR Soest\n{own}Factuur\nTotaal € 9,00"
        for n, name in enumerate(senders)
    }
    shelf.fill(papers | {"logo.txt": f"{own}Factuur\nTotaal € 12,00"})
    assert facts(shelf, "logo.txt").total == Money("12.00", "EUR")
    assert facts(shelf, "logo.txt").issuer is None


def test_a_correction_teaches_the_series_and_can_be_taken_back(shelf):
    shelf.fill({"a.txt": bill(), "b.txt": bill(total="£7.00"), "other.txt": bill("Tarn Gas Ltd")})
    corrected = shelf.library.facts.correct(shelf.root / "a.txt", {"from": "Water", "type": "Statement"})
    assert (corrected.issuer, corrected.type, corrected.corrected) == ("Water", "statement", ("from", "type"))
    shelf.fill({"later.txt": bill(total="£8.00")})
    assert [columns(shelf, name)["name"] for name in ("b.txt", "later.txt")] == ["Water", "Water"]
    assert (facts(shelf, "later.txt").type, facts(shelf, "other.txt").type) == ("statement", "invoice")
    shelf.library.facts.correct(shelf.root / "a.txt", {"from": None})
    assert {facts(shelf, name).issuer for name in ("a.txt", "later.txt")} == {"Quillmere Water Ltd"}


def test_a_corrected_total_or_date_teaches_which_label_counts(shelf):
    shelf.fill(
        {
            "a.txt": bill(more="Read on 20/02/2024\nYour share £10.30"),
            "b.txt": bill(day="14/04/2024", more="Read on 21/03/2024\nYour share £11.00"),
        }
    )
    shelf.library.facts.correct(shelf.root / "a.txt", {"total": "10,30", "date": "20 February 2024"})
    assert (facts(shelf, "b.txt").total, facts(shelf, "b.txt").date) == (Money("11.00", "GBP"), "2024-03-21")


def test_a_total_that_was_not_read_is_corrected_in_the_papers_currency(shelf):
    shelf.fill({"a.txt": bill(total="see overleaf", more="Total savings £25.00")})
    assert facts(shelf, "a.txt").total is None
    assert shelf.library.facts.correct(shelf.root / "a.txt", {"total": "12.40"}).total == Money("12.40", "GBP")


def test_a_correction_follows_its_file_and_outlives_the_index(shelf):
    shelf.fill({"note.py": "print(1)", "a.txt": bill()})
    shelf.library.facts.correct(shelf.root / "note.py", {"date": "2001-02-03"})
    shelf.library.facts.correct(shelf.root / "a.txt", {"total": ""})
    (shelf.root / "note.py").rename(shelf.root / "moved.py")
    shelf.index()
    shelf.library._space.close()
    for file in shelf.home.glob("index.db*"):
        file.unlink()
    shelf.index()
    assert shelf.found("date:2001-02-03") == ["moved.py"]
    assert (facts(shelf, "a.txt").total, facts(shelf, "a.txt").date) == (None, "2024-03-14")


def test_forgetting_and_deleting_leave_no_trace(shelf):
    shelf.fill({"old/a.txt": bill(more="Invoice no: ZQ-77120"), "b.txt": bill("Tarnwick Gas Ltd"), "c.txt": "Stays."})
    shelf.library.facts.correct(shelf.root / "old/a.txt", {"from": "Vexholm"})
    assert shelf.traces_of("Vexholm") and shelf.traces_of("Tarnwick Gas")
    shelf.library.folders.forget(shelf.root / "old")
    (shelf.root / "b.txt").unlink()
    shelf.index()
    words = ("Vexholm", "vexholm", "Quillmere", "quillmere", "ZQ-77120", "Tarnwick", "tarnwick")
    assert [shelf.traces_of(word) for word in words] == [[]] * len(words)


@pytest.mark.parametrize("way", ["forget", "exclude"])
def test_what_a_dropped_paper_gave_the_others_goes_with_it(shelf, way):
    old = {"old/a.txt": bill(total="£1.00"), "old/b.txt": bill("Tarnwick Gas Limited")}
    shelf.fill({**old, "a.txt": bill(), "b.txt": bill("TARNWICK GAS LTD")})
    shelf.library.facts.correct(shelf.root / "old/a.txt", {"from": "Vexholm"})
    assert {hit.issuer for hit in shelf.hits("invoice")} == {"Vexholm", "Tarnwick Gas Limited"}
    if way == "forget":
        shelf.library.folders.forget(shelf.root / "old")
    else:
        shelf.library.folders.exclude(["old/"])
    assert {hit.issuer for hit in shelf.hits("invoice")} == {"Quillmere Water Ltd", "TARNWICK GAS LTD"}
    assert shelf.traces_of("Gas Limited") == []
    assert not any(name.startswith("index") or way == "forget" for name in shelf.traces_of("Vexholm"))


def test_files_that_are_new_changed_or_not_yet_reached_are_read_at_once(shelf, monkeypatch):
    assert shelf.library.facts.of(shelf.write("a.txt", bill()))[0].total == Money("41.20", "GBP")
    monkeypatch.setattr("desktop_miner.features.indexing.api._FACTS_AT_ONCE", 1)
    shelf.fill({f"{n}.txt": bill(total=f"£{n}.00") for n in range(1, 6)})
    assert facts_pass.is_due(shelf.library._space)
    assert [one.total.amount for one in shelf.library.facts.of(shelf.root)][:5] == [f"{n}.00" for n in range(1, 6)]
    shelf.write("a.txt", bill(total="£1,041.20"))
    assert facts(shelf, "a.txt").total.amount == "1041.20"


def test_the_watcher_reads_new_papers(shelf):
    shelf.fill({"note.txt": "Buy milk."})
    shelf.library.background.start()
    shelf.write("a.txt", bill(day="05/03/2023"))
    wait_until(lambda: shelf.found("date:2023-03-05") == ["a.txt"])
    assert columns(shelf, "a.txt")["name"] == "Quillmere Water Ltd"


def test_mail_has_its_sender_and_date_and_an_attachment_its_own(shelf):
    from email.message import EmailMessage

    mail = EmailMessage()
    mail["From"], mail["Subject"] = "Kite Shop <no-reply@kite.example>", "Your order 55120"
    mail["Date"] = "Tue, 02 Apr 2024 12:00:00 -0000"
    mail.set_content("Thank you.\n\nKite  £30.00\nPostage  £3.50\nOrder total  £33.50\n")
    mail.add_attachment(bill(), filename="bill.txt")
    shelf.fill({"a.eml": mail.as_bytes()})
    own, attached = shelf.library.facts.of(shelf.root / "a.eml")
    assert (own.issuer, own.date, own.type, own.reference) == ("Kite Shop", "2024-04-02", "order", "55120")
    assert own.total == Money("33.50", "GBP")
    assert (attached.member, attached.issuer, attached.date) == ("bill.txt", "Quillmere Water Ltd", "2024-03-14")
    assert shelf.library.facts.correct(Place(own.path, "bill.txt"), {"reference": "7"}).reference == "7"
    assert facts(shelf, "a.eml").reference == "55120"


def test_a_photo_takes_the_date_of_its_sidecar(shelf):
    Image.new("RGB", (40, 30), "teal").save(shelf.root / "beach.jpg")
    shelf.fill({"beach.jpg.json": json.dumps({"title": "beach.jpg", "photoTakenTime": {"timestamp": "1563192000"}})})
    assert facts(shelf, "beach.jpg").date == date.fromtimestamp(1563192000).isoformat()


E_INVOICES = {
    "cii.xml": """<r:CrossIndustryInvoice xmlns:r="r" xmlns="a"><r:ExchangedDocument><ID>R-17</ID>
        <TypeCode>380</TypeCode><IssueDateTime>
        <DateTimeString format="102">20240305</DateTimeString></IssueDateTime></r:ExchangedDocument>
        <BuyerTradeParty><Name>Buyer</Name></BuyerTradeParty><SellerTradeParty>
        <Name>Holzwerk Au</Name></SellerTradeParty><InvoiceCurrencyCode>EUR</InvoiceCurrencyCode><DueDateDateTime>
        <DateTimeString>20240404</DateTimeString></DueDateDateTime>
        <GrandTotalAmount>119.5</GrandTotalAmount></r:CrossIndustryInvoice>""",
    "ubl.xml": """<Invoice xmlns="u"><OrderReference><ID>9</ID></OrderReference><ID>R-17</ID>
        <IssueDate>2024-03-05</IssueDate><DueDate>2024-04-04</DueDate>
        <DocumentCurrencyCode>EUR</DocumentCurrencyCode><AccountingSupplierParty><Party><PartyLegalEntity>
        <RegistrationName>Holzwerk Au</RegistrationName></PartyLegalEntity></Party></AccountingSupplierParty>
        <LegalMonetaryTotal><PayableAmount>119.50</PayableAmount></LegalMonetaryTotal></Invoice>""",
    "pa.xml": """<p:FatturaElettronica xmlns:p="p"><CedentePrestatore><DatiAnagrafici><Anagrafica>
        <Denominazione>Holzwerk Au</Denominazione></Anagrafica></DatiAnagrafici></CedentePrestatore>
        <DatiGeneraliDocumento><Divisa>EUR</Divisa><Data>2024-03-05</Data><Numero>R-17</Numero>
        <ImportoTotaleDocumento>119.50</ImportoTotaleDocumento></DatiGeneraliDocumento>
        <DataScadenzaPagamento>2024-04-04</DataScadenzaPagamento></p:FatturaElettronica>""",
    "es.xml": """<f:Facturae xmlns:f="f"><SellerParty><LegalEntity>
        <CorporateName>Holzwerk Au</CorporateName></LegalEntity></SellerParty><InvoiceHeader>
        <InvoiceNumber>R-17</InvoiceNumber></InvoiceHeader><InvoiceIssueData><IssueDate>2024-03-05</IssueDate>
        <InvoiceCurrencyCode>EUR</InvoiceCurrencyCode></InvoiceIssueData><InvoiceTotals>
        <InvoiceTotal>119.50</InvoiceTotal></InvoiceTotals>
        <InstallmentDueDate>2024-04-04</InstallmentDueDate></f:Facturae>""",
}


def test_e_invoices_alone_and_inside_a_pdf(shelf):
    from pypdf import PdfWriter

    pdf = PdfWriter()
    pdf.add_blank_page(200, 200)
    pdf.add_attachment("factur-x.xml", E_INVOICES["cii.xml"].encode())
    pdf.write(shelf.root / "with.pdf")
    outside = shutil.copy(shelf.root / "with.pdf", shelf.base)
    shelf.fill(E_INVOICES)
    found = shelf.library.facts.of(shelf.root, outside)
    assert len(found) == 7
    assert {(one.issuer, one.type, one.date, one.total, one.due, one.reference) for one in found} == {
        ("Holzwerk Au", "invoice", "2024-03-05", Money("119.50", "EUR"), "2024-04-04", "R-17")
    }


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"colour": "red"}, "is not a fact"),
        ({"date": "05/03/2024"}, "either way round"),
        ({"due": "March 2024"}, "is not a day"),
        ({"total": "a lot"}, "is not an amount"),
        ({"type": "poem"}, "is not a type"),
        ({"from": "x" * 500}, "longer than"),
    ],
)
def test_a_bad_correction_is_refused_whole(shared_shelf, values, message):
    shared_shelf.fill({"a.txt": bill()})
    with pytest.raises(QueryError, match=message):
        shared_shelf.library.facts.correct(shared_shelf.root / "a.txt", {"reference": "1"} | values)
    assert facts(shared_shelf, "a.txt").corrected == ()


def test_only_an_indexed_file_can_be_corrected(shelf):
    shelf.fill({"a.txt": bill()})
    for path, message in ((shelf.root, "is a folder"), (shelf.write("b.txt", "x"), "not indexed"), ("nil", "no file")):
        with pytest.raises(MinerError, match=message):
            shelf.library.facts.correct(path, {"from": "X"})


def test_the_command(shelf):
    shelf.fill({"a.txt": bill()})
    status, output, _ = shelf.run("facts", shelf.root / "a.txt", "--set", "from=Water = life", "--json")
    assert status == 0
    assert json.loads(output) == [
        {
            "path": str(shelf.root / "a.txt"),
            "member": None,
            "date": "2024-03-14",
            "from": "Water = life",
            "type": "invoice",
            "total": {"amount": "41.20", "currency": "GBP"},
            "due": None,
            "reference": None,
            "corrected": ["from"],
        }
    ]
    assert "Quillmere" in shelf.run("facts", shelf.root / "a.txt", "--reset", "from")[1]
    assert "FACT=VALUE" in shelf.run("facts", shelf.root / "a.txt", "--set", "from")[2]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere names are always Unicode")
def test_a_name_that_is_not_utf8_is_read_as_latin_1(shelf):
    name = os.fsdecode("Reçu 2024.md".encode("latin-1"))
    shelf.fill({name: bill()})
    assert facts(shelf, name).issuer == "Quillmere Water Ltd"
    assert (fold(name), unaccent(name)) == ("recu 2024 md", "Recu 2024.md")
