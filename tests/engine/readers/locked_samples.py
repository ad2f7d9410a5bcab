"""Builds files with a password."""

import hashlib
import io
import re
import zlib
from base64 import b64encode

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id
from msoffcrypto.format.ooxml import OOXMLFile
from pyzipper import WZ_AES, AESZipFile

from tests.engine.readers.samples import as_bytes, parts_of, pdf_writer, written, zipped


def locked_pdf(text, password, algorithm="AES-256"):
    writer = pdf_writer(text)
    writer.encrypt(password, "owner", algorithm=algorithm)
    return written(writer)


def locked_zip(entries, password):
    file = io.BytesIO()
    with AESZipFile(file, "w", encryption=WZ_AES) as archive:
        archive.setpassword(password.encode())
        for name, data in entries.items():
            archive.writestr(name, data)
    return file.getvalue()


def locked_rar(entries, password, **options):
    builder = pytest.importorskip("rars").RarBuilder(password=password, **options)
    for name, data in entries.items():
        builder.add_bytes(as_bytes(data), name)
    return bytes(builder.to_bytes())


def locked_office(data, password):
    file = io.BytesIO()
    OOXMLFile(io.BytesIO(data)).encrypt(password, file)
    return file.getvalue()


def locked_opendocument(data, password, whole):
    name, salt, start = "encrypted-package" if whole else "content.xml", b"s" * 16, hashlib.sha256(password.encode())
    packed = zlib.compress(data if whole else parts_of(data)[name], wbits=-15)
    if whole:
        vector, cipher, derivation = b"v" * 12, "gcm", 'argon2-iterations="1" argon2-memory="64" argon2-lanes="1"'
        key = Argon2id(salt=salt, length=32, iterations=1, lanes=1, memory_cost=64).derive(start.digest())
        content = vector + AESGCM(key).encrypt(vector, packed, None)
    else:
        vector, cipher, derivation, padding = b"v" * 16, "cbc", 'iteration-count="10"', 16 - len(packed) % 16
        key = hashlib.pbkdf2_hmac("sha1", start.digest(), salt, 10, 32)
        content = Cipher(algorithms.AES(key), modes.CBC(vector)).encryptor().update(packed + bytes([padding]) * padding)
    manifest = f"""<manifest><file-entry full-path="{name}">
        <encryption-data checksum="{b64encode(hashlib.sha256(packed[:1024]).digest()).decode()}">
        <algorithm algorithm-name="#aes256-{cipher}" initialisation-vector="{b64encode(vector).decode()}"/>
        <key-derivation {derivation} salt="{b64encode(salt).decode()}"/></encryption-data></file-entry></manifest>"""
    manifest = re.sub(r' (?=[\w-]+=")', " m:", manifest).replace("<manifest>", '<manifest xmlns:m="urn:manifest">')
    return zipped({"mimetype": "", "META-INF/manifest.xml": manifest, name: content})
