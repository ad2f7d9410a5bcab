import io
from email import message_from_bytes
from types import SimpleNamespace

import pytest

from desktop_miner.engine.readers import Options, extract, read
from desktop_miner.engine.readers.messages import mailbox, outlook_store
from tests.engine.readers.binary_samples import msg, winmail
from tests.engine.readers.samples import documents, mail, mbox, only, pdf, text_of, zipped


class CountingStream(io.BytesIO):
    bytes_read = 0

    def read(self, size=-1):
        data = super().read(size)
        self.bytes_read += len(data)
        return data


def test_headers_become_fields():
    document = only("a.eml", mail("Grüße aus Köln", "Bis bald"))
    assert (document.title, document.pages) == ("Grüße aus Köln", ["Bis bald"])
    assert (document.sender, document.recipients) == ("Inès <ines@example.org>", "kim@example.org")
    assert document.date.isoformat() == "2023-03-14T09:30:00+00:00"


def test_careless_headers():
    data = "Subject: Grüße =?unknown?Q?aus?= Köln\nDate: never\nContent-Type: text/plain; charset=nonsense\n\nBis bald"
    document = only("a.eml", data)
    assert (document.title, document.date, document.pages) == ("Grüße aus Köln", None, ["Bis bald"])


def test_a_rare_encoding_is_used_when_the_mail_names_it():
    data = b"Content-Type: text/plain; charset=CP737\n\n" + "Καλημέρα".encode("cp737")
    assert only("a.eml", data).pages == ["Καλημέρα"]


def test_one_alternative_is_read():
    data = (
        "Content-Type: multipart/alternative; boundary=b\n\n--b\n\nSee our offer\n"
        "--b\nContent-Type: text/html; charset=koi8-r\n\n<p>Наше <b>пред</b>ложение</p>\n--b--\n"
    )
    assert only("a.eml", data.encode("koi8-r")).pages == ["Наше предложение"]


def test_a_pdf_in_a_zip_in_a_forwarded_mail():
    tax = pdf("Your tax number")
    inner = mail("Papers", files={"papers.zip": zipped({"letters/tax.pdf": tax})})
    data = b"Subject: Fwd\nContent-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: message/rfc822\n\n"
    data += inner + b"\n--b--\n"
    last = documents("a.eml", data)[-1]
    assert (last.member, last.name, last.size) == ("Papers.eml/papers.zip/letters/tax.pdf", "tax.pdf", len(tax))
    assert last.pages == ["Your tax number"]
    assert extract(io.BytesIO(data), "a.eml", last.member) == ("tax.pdf", tax)


def test_an_encrypted_mail_keeps_its_subject():
    document = only("a.eml", "Subject: Keys\nContent-Type: application/pkcs7-mime; smime-type=enveloped-data\n\nQUJD")
    assert (document.state, document.title) == ("locked", "Keys")


def test_apple_mail():
    data = mail("Hello", "Body")
    assert only("1.emlx", b"%d  \n%s<plist>flags</plist>" % (len(data), data)).pages == ["Body"]


def test_a_mailbox_gives_each_message():
    body = "From here on it rains.\n>From there too."
    deleted = b"X-Mozilla-Status: 0009\n" + mail("Gone")
    data = mbox(mail("One", body), deleted, mail("Two/2", files={"a.txt": "attached"}))
    own, one, two, attached = documents("Inbox", data)
    assert (own.member, one.title, two.name) == (None, "One", "Two-2.eml")
    assert text_of(one) == "From here on it rains.\nFrom there too."
    assert (one.resume, two.resume, attached.resume) == (0, data.rindex(b"From ines"), None)
    assert attached.member == f"{two.member}/a.txt"


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_messages_are_found_across_chunks(monkeypatch, line_end):
    monkeypatch.setattr(mailbox, "_CHUNK", 97)
    data = mbox(*(mail(str(number), "x" * number) for number in range(60))).replace(b"\n", line_end)
    assert [document.title for document in documents("a.mbox", data)[1:]] == list(map(str, range(60)))


def test_resuming_and_extracting_skip_the_earlier_mail():
    old = mbox(mail("Old", "filler line\n" * 1000)) * 200
    data = old + mbox(mail("New", "Fresh news"))
    stream = CountingStream(data)
    own, new = read(stream, "a.mbox", Options(start=len(old)))
    name, content = extract(stream, "a.mbox", new.member)
    assert (own.member, new.resume, name) == (None, len(old), "New.eml")
    assert message_from_bytes(content).get_payload().strip() == "Fresh news"
    assert stream.bytes_read < len(data) // 10


def test_only_a_top_level_mailbox_resumes():
    found = documents("a.zip", zipped({"a.mbox": mbox(mail("One"), mail("Two"))}), start=50)
    assert [(document.title, document.resume) for document in found[2:]] == [("One", None), ("Two", None)]


def test_an_outlook_message():
    data = msg("Bis bald")
    own, file, forwarded = documents("a.msg", data)
    assert (own.title, own.sender, own.recipients) == ("Grüße", "Inès <ines@example.org>", "Kim")
    assert (own.pages, own.date.isoformat()) == (["Bis bald"], "2023-03-14T09:30:00+00:00")
    assert (forwarded.name, forwarded.pages) == ("Old quote.eml", ["Ninety pounds"])
    assert extract(io.BytesIO(data), "a.msg", file.member) == ("Maße.txt", b"two metres wide")


def test_winmail():
    own, file = documents("winmail.dat", winmail(b"Bis bald\0", "Maße.txt", b"two metres wide"))
    assert (own.pages, file.name, file.pages) == (["Bis bald"], "Maße.txt", ["two metres wide"])


def test_an_outlook_data_file(monkeypatch):
    """Only Outlook writes these, so libpff's objects are imitated."""

    def item(values, **more):
        entries = [SimpleNamespace(entry_type=id, value_type=type, data=data) for id, type, data in values]
        return SimpleNamespace(record_sets=[SimpleNamespace(entries=entries)], **more)

    files = [item([(0x3707, 0x1E, b"a.txt"), (0x3701, 0x102, b"attached")]), item([(0x3701, 0x0D, bytes(8))])]
    values = [(0x0037, 0x1E, b"\x01\x01Hello"), (0x1000, 0x1E, b"Body")]
    message = item(values, identifier=7, subject="Hello", attachments=files, recipients=None)

    def get_sub_message(index):
        if index == 0:
            raise OSError("unreadable block")
        return message

    inbox = SimpleNamespace(sub_folders=[], number_of_sub_messages=2, get_sub_message=get_sub_message)
    root = SimpleNamespace(sub_folders=[inbox], number_of_sub_messages=0)
    store = SimpleNamespace(root_folder=root, open_file_object=lambda stream: None)
    monkeypatch.setattr(outlook_store.pypff, "file", lambda: store)
    _, hello, file, inner, rest = documents("a.pst", b"!BDN\0\0\0\0SM")
    assert (hello.title, hello.pages, file.member, file.pages) == ("Hello", ["Body"], "message-7/a.txt", ["attached"])
    assert (inner.state, rest.state) == ("failed", "partial")


def test_outlook_files_that_cannot_be_read_say_why():
    assert only("a.pst", b"!BDN\0\0\0\0SM" + bytes(600)).state == "failed"
    assert only("a.ost", b"!BDN").reason == "outlook-file"
