"""Why a file is not fully searchable. A reason is stored and compared as a code, and worded only to be shown."""

import json
from typing import NewType

Reason = NewType("Reason", str)
"""A code, followed by a space and its details as JSON if it has any. The index stores it as it is."""

SENTENCES = {
    # What a reader found.
    "damaged": "The file is damaged or incomplete.",
    "partly-damaged": "Part of the file is damaged or missing; the rest can be found.",
    "damaged-or-old": "It is damaged, or from a version of Office that is too old to be read.",
    "damaged-or-large": "It is too large or damaged to be read to its end.",
    "damaged-pages": "{count} of its {total} pages cannot be read, first page {first}.",
    "cut-off": "The file is cut off, as after an unfinished download. Only what is left can be found.",
    "message-cut-off": "The end of the message is missing.",
    "password": "It is protected by a password. Add that password to search its text.",
    "export-without-password": "It is protected by a password in a way that cannot be read. Save a copy without one.",
    "keyring-closed": "It is protected by a password, and the keyring with your passwords could not be opened.",
    "copy-protected": "The book is copy-protected, so only its title and author can be found.",
    "encrypted-message": "The message is encrypted, so only its subject and addresses can be found.",
    "private-key": "It is a private key, so its content is left out.",
    "no-text": "It holds no text that can be read, so it is found by its name only.",
    "awaits-ocr": "It holds pictures of text, which text recognition (OCR) has not read yet.",
    "ocr-illegible": "Text recognition (OCR) could not read much of page {page}. It may be blurred or handwritten, "
    "or in a script such as Cyrillic or Arabic, which needs the program Tesseract with that language.",
    "ocr-failed": "Text recognition (OCR) failed or took too long on page {page}.",
    "member-gone": "It is no longer there.",
    "member": "{member}: {cause}",
    "members": "{member}: {cause} ({more} more inside also lack text.)",
    # Formats without a reader.
    "missing-package": "Reading this format needs the package {package}, which is not installed. Install it, then "
    "retry.",
    "outlook-file": "This Outlook file cannot be read. Export the mail as a .pst file, or drag the messages from "
    "Outlook into a folder, to search them.",
    "outlook-attachment": "A message or object attached to it cannot be read here. Save it from Outlook to search it.",
    "rar": "RAR archives cannot be read. Unpack it to search its contents.",
    "split-archive": "It continues in another part of a split archive. Unpack the archive to search it.",
    "kindle-variant": "This kind of Kindle book cannot be read. Convert it to EPUB to search its text.",
    "empty-or-locked": "It is empty, or protected by a password. Export it as PDF to search its text.",
    "unknown-compression": "It is packed in a way that cannot be read. Unpack the archive to search it.",
    "export-as-office": "This format cannot be read. Export it as PDF or in an Office format to search its text.",
    "export-as-pdf": "This format cannot be read. Export it as PDF to search its text.",
    # Limits.
    "unpack-limit": "It unpacks to more than the size limit, so not all of it was read.",
    "entry-limit": "Only its first {entries:,} entries were read.",
    "text-limit": "Only the first {megabytes} MB of its text were read.",
    "depth-limit": "It is nested more than {levels} levels deep.",
    "file-limit": "Files of this format are read only up to {megabytes:,} MB.",
    "picture-limit": "The picture is too large to be read.",
    "time-limit": "Reading it took longer than the limit of {seconds:.0f} seconds.",
    "memory-limit": "Reading it took more than the limit of {megabytes} MB of memory.",
    # Failures around the reader.
    "reader-stopped": "The reader was stopped.",
    "reader-crashed": "The reader crashed on it; the file may be damaged.",
    "program-fault": "It could not be indexed, by a fault of this program ({error}).",
    "read-error": "It could not be read: {error}.",
    "not-downloaded": "It has not been downloaded from the cloud.",
    # Folders that a scan could not look into.
    "folder-missing": "{folder} is missing; its drive may not be connected.",
    "folder-empty": "{folder} is empty; its drive may not be connected.",
    "not-mounted": "{folder} is not mounted; its drive may not be connected.",
    "cannot-list": "{folder} cannot be looked into: {error}.",
    # Found out when a path's status is asked for.
    "in-cloud": "It is in the cloud only. It is read once it is downloaded; what was read before stays searchable.",
    "outside": "It is outside every indexed folder. Add one with: desktop-miner index {folder}",
    "excluded": "{rule}",
    "folder": "It is a folder with {files:,} files in the index.",
    "no-such-file": "There is no such file.",
    "special-file": "It is a pipe, a socket or a device, not an ordinary file.",
    "not-seen": "It has not been seen yet. Run 'desktop-miner index', or leave the watcher on.",
    "unfinished": "Only part of it has been read so far.",
    "gone": "It has been moved or deleted since it was read.",
    "changed": "It has changed since it was read.",
    # A sentence with details that version 1 of the index stored.
    "other": "{sentence}",
}


def because(code: str, **details: str | float) -> Reason:
    """`details` fill in the code's sentence. The detail `cause` is itself a reason."""
    assert code in SENTENCES, code
    return Reason(f"{code} {json.dumps(details)}" if details else code)


def code_of(reason: str | None) -> str | None:
    return reason and reason.partition(" ")[0]


def worded(reason: str | None) -> str | None:
    if not reason:
        return None
    code, _, stored = reason.partition(" ")
    if code not in SENTENCES:  # Written by a later version.
        return reason
    details = json.loads(stored or "{}")
    return SENTENCES[code].format_map(details | {"cause": worded(details.get("cause"))})
