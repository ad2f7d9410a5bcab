"""One mail: .eml, Apple's .emlx, a Maildir file, or a web page saved as .mht."""

import binascii
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from email import message_from_bytes
from email.errors import HeaderParseError, MessageDefect
from email.header import decode_header
from email.message import Message
from email.policy import Compat32
from email.utils import parsedate_to_datetime

from desktop_miner.engine.kinds import format_of
from desktop_miner.engine.readers.dates import stated_date
from desktop_miner.engine.readers.decoding import decode
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import join_lines, one_line
from desktop_miner.engine.readers.source import Locked, Member, Source, mark_partial
from desktop_miner.engine.readers.web import html_text
from desktop_miner.reasons import because

_LOGO_BYTES = 20_000
_ENCODED_WORDS = re.compile(r"(?:=\?[^?\s]+\?[bBqQ]\?[^?]*\?=(?:\s+(?==\?))?)+")
_SIGNED = ("application/pkcs7-mime", "application/x-pkcs7-mime")
_NOT_FOR_READING = frozenset({
    "application/pgp-signature", "application/pkcs7-signature", "application/x-pkcs7-signature",
    "application/applefile", "message/delivery-status", "message/disposition-notification",
})  # fmt: skip


class _RawHeaders(Compat32):
    """Leaves headers unparsed. The default policy's header objects cost more than all the rest of a mail."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        value = value.rstrip()  # The email package does not recognise "base64 " as an encoding.
        # Japanese mail may have raw ISO-2022-JP here, which is ASCII with escapes.
        return value if value.isascii() and "\x1b" not in value else decode(value.encode("utf-8", "surrogateescape"))


def read(source: Source, document: Document) -> Iterator[Member]:
    data = source.stream.read().removeprefix(b"\xef\xbb\xbf").lstrip()
    # Apple Mail puts the message's length before it and a property list after it.
    if length := re.match(rb"(\d+) *\r?\n", data):
        data = data[length.end() : length.end() + int(length[1])]
    return read_message(data, document, is_web_page=source.format == "mht")


def read_message(data: bytes, document: Document, *, is_web_page: bool = False) -> Iterator[Member]:
    message = _parse(data)
    document.title = header_text(message.get("subject", ""))
    document.date = _date(message)
    if not is_web_page:
        document.sender = header_text(message.get("from") or message.get("sender") or "")
        addressed = (value for name in ("to", "cc", "bcc") for value in message.get_all(name, ()))
        document.recipients = ", ".join(filter(None, map(header_text, addressed)))
    attached: list[Message] = []
    document.pages = [_body(message, attached)]
    if any(map(_is_cut_off, message.defects)):
        mark_partial(document, because("message-cut-off"))
    return iter(()) if is_web_page else _attachments(attached)


def _parse(data: bytes) -> Message:
    return message_from_bytes(data, policy=_RawHeaders(max_line_length=0))


def header_text(value: str) -> str:
    return one_line(_ENCODED_WORDS.sub(_decode_words, value) if "=?" in value else value)


def message_name(subject: str) -> str:
    """A file name for a message that has none."""
    return f"{one_line(subject)[:100].strip('. ') or 'No subject'}.eml".replace("/", "-")


def _decode_words(words: re.Match[str]) -> str:
    try:
        pieces = decode_header(" ".join(words[0].split()))
    except (HeaderParseError, binascii.Error):
        return words[0]
    return "".join(piece if isinstance(piece, str) else decode(piece, charset) for piece, charset in pieces)


def _date(message: Message) -> datetime | None:
    for value in (message.get("date", ""), message.get("received", "").rpartition(";")[2]):
        with suppress(ValueError, OverflowError):
            if date := stated_date(value) or stated_date(parsedate_to_datetime(value)):
                return date
    return None


def _is_cut_off(defect: MessageDefect) -> bool:
    return type(defect).__name__ == "CloseBoundaryNotFoundDefect"


def _children(part: Message) -> list[Message]:
    payload = part.get_payload() if part.is_multipart() else []
    return [child for child in payload if isinstance(child, Message)]


def _content(part: Message) -> bytes:
    if children := _children(part):
        return children[0].as_bytes()
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _body(part: Message, attached: list[Message]) -> str:
    """The text that a mail program shows for this part. Whatever it would offer as a file goes to `attached`."""
    kind = part.get_content_type()
    if kind == "multipart/encrypted" or part.get_param("smime-type") == "enveloped-data":
        raise Locked(because("encrypted-message"))
    if kind in _SIGNED and (part.get_filename() or "smime.p7m") == "smime.p7m":
        from desktop_miner.engine.readers.messages.signed import signed_content

        # Outlook also gives this type and name to a signed message that is not wrapped.
        data = _content(part)
        return _body(_parse(signed_content(data) if data.startswith(b"0") else data), attached)
    if kind in _NOT_FOR_READING:
        return ""
    if kind.startswith("multipart/") and part.is_multipart():
        texts = [_body(child, attached) for child in _children(part)]
        if kind == "multipart/alternative":
            # Mail programs show the last alternative. Skip it if it has far less text, as when it is only a picture.
            return next((text for text in reversed(texts) if 4 * len(text) >= max(map(len, texts))), "")
        return join_lines(*texts)
    is_text = kind in ("text/plain", "text/html", "text/enriched", "text/rfc822-headers") or "multipart/" in kind
    if not is_text or part.get_filename():
        attached.append(part)
        return ""
    text = decode(_content(part), part.get_content_charset())
    if kind == "text/html":
        return html_text(text)
    if str(part.get_param("delsp")).lower() == "yes":
        # Such lines may be wrapped in the middle of a word.
        text = re.sub(r" \r?\n", "", text)
    return text.strip()


def _attachments(parts: list[Message]) -> Iterator[Member]:
    for part in parts:
        data = _content(part)
        is_logo = (
            part.get_content_maintype() == "image"
            and "content-id" in part
            and part.get_content_disposition() != "attachment"
            and len(data) < _LOGO_BYTES
        )
        if data and not is_logo:
            yield Member.of(_attachment_name(part), data)


def _attachment_name(part: Message) -> str:
    name = re.split(r"[/\\]", header_text(part.get_filename() or ""))[-1]
    if children := _children(part):
        return name if format_of(name) == "eml" else message_name(header_text(children[0].get("subject", "")))
    if format_of(name):
        return name
    from mimetypes import guess_extension

    kind = part.get_content_type()
    extension = None if kind == "application/octet-stream" else guess_extension(kind)
    return (name or "attachment") + (extension or "")
