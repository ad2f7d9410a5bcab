"""Archives and mail as other systems write them."""

import base64
import io
import random
import struct
import zlib

import pytest

from desktop_miner.engine.readers import extract, limits
from tests.engine.readers.container_samples import rar, raw_zip, signed
from tests.engine.readers.samples import documents, mail, only, pdf, text_of

NOTES = {f"notes/{number}.txt": f"Grüße {number}" for number in range(5)}


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Größe.txt", "cp850"),
        ("Życiorys.txt", "cp852"),
        ("Счет за воду.txt", "cp866"),
        ("Τιμολόγιο.txt", "cp737"),
        ("資料/予定表.txt", "cp932"),  # The last character's second byte is a backslash.
        ("简历.txt", "gbk"),
        ("會議記錄.txt", "cp950"),
        ("이력서.txt", "cp949"),
        ("Kündigung.txt", "utf-8"),
    ],
)
def test_zip_names_in_a_code_page(name, encoding):
    data = raw_zip(name.encode(encoding), b"words")
    assert documents("a.zip", data)[1].member == name
    assert extract(io.BytesIO(data), "a.zip", name)[1] == b"words"


def test_a_zip_s_unicode_field_is_believed():
    field = b"\1" + struct.pack("<I", zlib.crc32(b"\x9f.txt")) + "č.txt".encode()
    data = raw_zip(b"\x9f.txt", b"words", extra=b"up" + struct.pack("<H", len(field)) + field)
    assert documents("a.zip", data)[1].name == "č.txt"


def test_deflate64():
    text = random.Random(1).randbytes(20_000).hex(" ", 3) * 3
    data = raw_zip(b"a.txt", text.encode(), deflate64=True)
    assert documents("a.zip", data)[1].pages == [text]
    wrong_checksum = data.replace(struct.pack("<I", zlib.crc32(text.encode())), bytes(4))
    assert documents("a.zip", wrong_checksum)[1].state == "partial"


@pytest.mark.parametrize("options", [{}, {"solid": True}, {"format": "rar29", "solid": True}], ids=str)
def test_rar(options):
    data = rar(NOTES, **options)
    assert {each.member: text_of(each) for each in documents("a.rar", data)[1:]} == NOTES
    assert extract(io.BytesIO(data), "a.rar", "notes/3.txt") == ("3.txt", "Grüße 3".encode())


@pytest.mark.parametrize("hides_names", [False, True])
def test_rar_with_a_password_is_locked(hides_names):
    found = documents("a.rar", rar(NOTES, password="secret", encrypt_headers=hides_names))
    assert [each.state for each in found] == ["locked"] * (1 if hides_names else 6)


def test_a_rar_archive_too_large_for_memory_says_so(monkeypatch):
    monkeypatch.setattr(limits, "WHOLE_FILE_BYTES", 10)
    assert only("a.rar", rar(NOTES)).reason.startswith("file-limit")


def test_a_mail_wrapped_in_its_signature_gives_body_and_attachments():
    head = (
        b"Subject: Notice\nContent-Type: application/pkcs7-mime; name=smime.p7m\nContent-Transfer-Encoding: base64 \n\n"
    )
    found = documents("a.eml", head + base64.encodebytes(signed(mail("", "Renewed.", {"terms.txt": "Clause 1"}))))
    assert [(each.title, text_of(each).strip()) for each in found] == [("Notice", "Renewed."), ("", "Clause 1")]


def test_a_signed_document_is_a_member():
    _, inner = documents("invoice.pdf.p7m", signed(pdf("Total due")))
    assert (inner.name, text_of(inner).strip()) == ("invoice.pdf", "Total due")
    assert only("smime.p7s", signed(None)).state == "name-only"


JIS = b"\x1b$B-!@A5a=q\x1b(I12\x1b(B"


@pytest.mark.parametrize(
    ("charset", "body"),
    [
        ("iso-2022-jp", JIS),
        ("us-ascii", JIS),
        ("shift_jis", "①請求書ｱｲ".encode("cp932")),
        ("euc-jp", "①請求書ｱｲ".encode("euc_jis_2004")),
    ],
)
@pytest.mark.parametrize("subject", [JIS, b"=?ISO-2022-JP?B?" + base64.b64encode(JIS) + b"?="])
def test_japanese_mail_with_the_characters_that_windows_adds(charset, body, subject):
    document = only(
        "a.eml", b"Subject: %s\nContent-Type: text/plain; charset=%s\n\n%s" % (subject, charset.encode(), body)
    )
    assert document.title == text_of(document) == "①請求書ｱｲ"


@pytest.mark.parametrize(
    ("name", "start"), [("a.html", '<meta charset="utf-8"><p>'), ("a.xml", '<?xml version="1.0" encoding="UTF-8"?><p>')]
)
def test_a_stray_byte_does_not_overrule_a_declared_charset(name, start):
    sentence = "La reunión del jardín será el miércoles"
    assert sentence in text_of(only(name, (start + sentence).encode() + b" \xa9</p>"))


def test_a_page_that_wrongly_declares_utf_8_is_still_read():
    sentence = "Voilà the café receipt from Zürich"
    assert text_of(only("a.html", f'<meta charset="utf-8"><p>{sentence}'.encode("cp1252"))) == sentence
