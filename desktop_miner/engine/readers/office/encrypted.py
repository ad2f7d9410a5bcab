"""Decrypts Office and OpenDocument files, in memory."""

import hashlib
import io
import logging
import zlib
from base64 import b64decode
from functools import partial
from zipfile import ZipFile

from desktop_miner.engine.readers import limits
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.package import Package
from desktop_miner.engine.readers.source import Locked, Source, Unreadable
from desktop_miner.engine.readers.xml_tree import Element, attribute
from desktop_miner.reasons import because

# Excel encrypts a workbook that only forbids changes with this password, and opens it without asking.
_EXCELS_OWN = "VelvetSweatshop"
_WHOLE_PACKAGE = "encrypted-package"
_ARGON2_MOST_KILOBYTES = 1 << 20


def decrypted(source: Source, head: bytes) -> bytes:
    source.stream.seek(0)
    handlers = logging.root.handlers[:]
    try:
        return _opendocument(source) if head.startswith(b"PK") else _office(source)
    except (Unreadable, ImportError):
        raise
    except Exception as error:
        source.job.raise_external_error(error)
        raise Locked(because("export-without-password")) from error
    finally:
        # msoffcrypto logs through the root logger, which then prints every library's warnings to the terminal.
        logging.root.handlers[:] = handlers


def _office(source: Source) -> bytes:
    from msoffcrypto import OfficeFile
    from msoffcrypto.exceptions import InvalidKeyError
    from msoffcrypto.format.ooxml import OOXMLFile

    data = source.read_whole()

    def attempt(password: str) -> bytes | None:
        plain = io.BytesIO()
        try:
            file = OfficeFile(io.BytesIO(data))
            # The older formats always verify.
            file.load_key(password, **({"verify_password": True} if isinstance(file, OOXMLFile) else {}))
            file.decrypt(plain)
        except InvalidKeyError:
            return None
        return plain.getvalue()

    return attempt(_EXCELS_OWN) or source.unlock(attempt)


def _opendocument(source: Source) -> bytes:
    """Older files encrypt each part; those of LibreOffice 24.8 and later hold one encrypted zip."""
    package = Package(source, Document())
    locks = {
        attribute(entry, "full-path"): lock
        for entry in package.xml("META-INF/manifest.xml").iter("{*}file-entry")
        for lock in entry.iter("{*}encryption-data")
    }
    parts = {name: package.read(name) for name in package.zip.namelist() if name.endswith((".xml", _WHOLE_PACKAGE))}
    main = _WHOLE_PACKAGE if _WHOLE_PACKAGE in locks else "content.xml"

    def attempt(password: str) -> bytes | None:
        decrypt = partial(_decrypt_part, source, password)
        if (content := decrypt(parts[main], locks[main])) is None or main == _WHOLE_PACKAGE:
            return content
        plain = io.BytesIO()
        with ZipFile(plain, "w") as archive:
            archive.writestr("mimetype", "")
            archive.writestr(main, content)
            for name in sorted(parts.keys() & locks.keys() - {main}):
                archive.writestr(name, decrypt(parts[name], locks[name]) or b"")
        return plain.getvalue()

    return source.unlock(attempt)


def _decrypt_part(source: Source, password: str, data: bytes, lock: Element) -> bytes | None:
    """As in OpenDocument 1.3, part 2, section 3.4. None for a wrong password."""
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM
    from cryptography.hazmat.primitives.kdf.argon2 import Argon2id

    def stated(name: str) -> str:
        return next(filter(None, (attribute(child, name) for child in lock)), "")

    cipher, vector = stated("algorithm-name").rpartition("#")[2], b64decode(stated("initialisation-vector"))
    memory = int(stated("argon2-memory") or 0)
    if cipher not in ("aes256-cbc", "aes256-gcm") or memory > _ARGON2_MOST_KILOBYTES:
        raise Locked(because("export-without-password"))
    start, salt = hashlib.sha256(password.encode()).digest(), b64decode(stated("salt"))
    if memory:
        rounds, lanes = int(stated("argon2-iterations")), int(stated("argon2-lanes"))
        key = Argon2id(salt=salt, length=32, iterations=rounds, lanes=lanes, memory_cost=memory).derive(start)
    else:
        key = hashlib.pbkdf2_hmac("sha1", start, salt, int(stated("iteration-count")), 32)
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    try:
        if cipher == "aes256-gcm":
            packed = AESGCM(key).decrypt(vector, data.removeprefix(vector), None)
        else:
            packed = Cipher(algorithms.AES(key), modes.CBC(vector)).decryptor().update(data)
            # The last byte counts the padding.
            start_hash = hashlib.sha256(packed[: -packed[-1]][:1024]).digest()
            if start_hash != b64decode(attribute(lock, "checksum")):
                return None
    except InvalidTag:
        return None
    plain = inflater.decompress(packed, limits.PART_BYTES)
    source.job.spend(len(plain))
    return plain
