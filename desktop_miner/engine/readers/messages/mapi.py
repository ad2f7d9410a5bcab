"""Converts Outlook's MAPI messages to MIME, so that the mail reader reads them and any mail program opens them."""

import base64
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime, quote
from hashlib import sha256

from desktop_miner.engine.kinds import format_of
from desktop_miner.engine.readers.decoding import code_page, decode, encoding_of
from desktop_miner.engine.readers.fields import clean, one_line

# Property ids, from [MS-OXPROPS].
_SUBJECT, _SUBMITTED, _DELIVERED, _CREATED = 0x0037, 0x0039, 0x0E06, 0x3007
_BODY, _RTF, _HTML = 0x1000, 0x1009, 0x1013
_SENDER_NAME, _SENDER_ADDRESSES = 0x0C1A, (0x5D01, 0x0C1F, 0x5D02, 0x0065)
_DISPLAY_NAME, _ADDRESSES, _DISPLAY_TO, _DISPLAY_CC = 0x3001, (0x39FE, 0x3003), 0x0E04, 0x0E03
_FILE_NAMES, _CONTENT, _CONTENT_ID = (0x3707, 0x3704, _DISPLAY_NAME), 0x3701, 0x3712
_TEXT_CODE_PAGE, _HTML_CODE_PAGE = 0x3FFD, 0x3FDE
# Property types.
_OBJECT, _ANSI, _UNICODE = 0x000D, 0x001E, 0x001F
_PICTURE_TYPES = {"jpg": "image/jpeg", "png": "image/png", "gif": "image/gif"}

Properties = Mapping[int, tuple[int, bytes]]
"""Type and bytes, by property id."""


def as_mail(
    message: Properties, recipients: Iterable[Properties], attachments: Iterable[tuple[Properties, bytes | None]]
) -> bytes:
    """The message in MIME format. An attachment is paired with its own MIME bytes if it is a message, else None."""
    # A name alone is too short to detect its encoding, so detect it on all of the message's 8-bit strings.
    narrow = b"\n".join(data.rstrip(b"\0") for type, data in message.values() if type == _ANSI)
    charset = _charset(message, _TEXT_CODE_PAGE) or encoding_of(narrow)
    addressed = [_person(person, _DISPLAY_NAME, _ADDRESSES, charset) for person in recipients]
    # Some subjects start with a marker and the length of their "Re: ".
    subject = _text(message, _SUBJECT, charset)
    headers = {
        "Subject": subject[2:] if subject.startswith("\x01") else subject,
        "From": _person(message, _SENDER_NAME, _SENDER_ADDRESSES, charset),
        "To": ", ".join(filter(None, addressed or [_text(message, id, charset) for id in (_DISPLAY_TO, _DISPLAY_CC)])),
        "Date": _date(message),
        "MIME-Version": "1.0",
    }
    parts = [_body(message, charset), *(_attachment(file, mail, charset) for file, mail in attachments)]
    boundary = sha256(b"".join(parts)).hexdigest()
    headers["Content-Type"] = f"multipart/mixed; boundary={boundary}"
    head = "".join(f"{name}: {one_line(value)}\n" for name, value in headers.items() if value)
    return f"\n--{boundary}\n".encode().join([head.encode(), *parts]) + f"\n--{boundary}--\n".encode()


def holds_object(attachment: Properties) -> bool:
    """Whether it is a message or a drawing, and not a file."""
    return _CONTENT in attachment and attachment[_CONTENT][0] == _OBJECT


def compressed_rtf_text(data: bytes) -> str:
    from compressed_rtf import decompress  # type: ignore[import-untyped]

    from desktop_miner.engine.readers.office.rtf import rtf_text

    return rtf_text(decompress(data))


def _charset(message: Properties, id: int) -> str | None:
    return code_page(int.from_bytes(message[id][1][:4], "little")) if id in message else None


def _text(properties: Properties, id: int, charset: str | None) -> str:
    type, data = properties.get(id, (0, b""))
    return clean(decode(data, "utf-16-le") if type == _UNICODE else decode(data.rstrip(b"\0"), charset))


def _person(properties: Properties, name_id: int, address_ids: tuple[int, ...], charset: str | None) -> str:
    name = _text(properties, name_id, charset).strip("'")
    # Exchange's own addresses, "/O=FIRM/OU=...", mean nothing to a person.
    address = next((text for id in address_ids if "@" in (text := _text(properties, id, charset))), "")
    return f"{name} <{address}>" if name and address and name != address else name or address


def _date(message: Properties) -> str:
    for id in (_SUBMITTED, _DELIVERED, _CREATED):
        ticks = int.from_bytes(message.get(id, (0, b""))[1][:8], "little")
        if 0 < ticks < 2**58:
            return format_datetime(datetime(1601, 1, 1, tzinfo=UTC) + timedelta(microseconds=ticks // 10))
    return ""


def _body(message: Properties, charset: str | None) -> bytes:
    kind, text = "plain", _text(message, _BODY, charset)
    if not text.strip() and _HTML in message:
        kind, text = "html", _text(message, _HTML, _charset(message, _HTML_CODE_PAGE))
    elif not text.strip() and _RTF in message:
        text = compressed_rtf_text(message[_RTF][1])
    return _part(f"Content-Type: text/{kind}; charset=utf-8", text.encode())


def _attachment(file: Properties, mail: bytes | None, charset: str | None) -> bytes:
    if mail is not None:
        return b"Content-Type: message/rfc822\n\n" + mail
    name = next(filter(None, (one_line(_text(file, id, charset)) for id in _FILE_NAMES)), "attachment")
    kind, disposition, reference = "application/octet-stream", "attachment", ""
    if _CONTENT_ID in file and format_of(name) in _PICTURE_TYPES:
        kind, disposition = _PICTURE_TYPES[format_of(name)], "inline"
        reference = f"\nContent-ID: <{one_line(_text(file, _CONTENT_ID, charset))}>"
    headers = f'Content-Type: {kind}\nContent-Disposition: {disposition}; filename="{quote(name)}"{reference}'
    return _part(headers, file.get(_CONTENT, (0, b""))[1])


def _part(headers: str, content: bytes) -> bytes:
    return f"{headers}\nContent-Transfer-Encoding: base64\n\n".encode() + base64.encodebytes(content)
