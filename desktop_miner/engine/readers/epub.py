"""EPUB books, chapter by chapter in reading order."""

from desktop_miner.engine.readers.decoding import decode
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.package import Package, resolve
from desktop_miner.engine.readers.source import Locked, Source
from desktop_miner.engine.readers.web import html_text
from desktop_miner.engine.readers.xml_tree import read_properties
from desktop_miner.reasons import because

_ENCRYPTION = "META-INF/encryption.xml"


def read(source: Source, document: Document) -> None:
    package = Package(source, document)
    index = next(package.xml("META-INF/container.xml").iter("{*}rootfile")).get("full-path", "")
    root = package.xml(index)
    about = read_properties(root, document)
    parts = {item.get("id"): resolve(index, item.get("href", "")) for item in root.iter("{*}item")}
    spine = [parts.get(item.get("idref"), "") for item in root.iter("{*}itemref")]
    # Many books without DRM list their obfuscated fonts here, so only an encrypted chapter means DRM.
    encrypted = package.xml(_ENCRYPTION).iter("{*}CipherReference") if _ENCRYPTION in package else ()
    if not {resolve("", cipher.get("URI", "")) for cipher in encrypted}.isdisjoint(spine):
        raise Locked(because("copy-protected"))
    texts = []
    try:
        for chapter in dict.fromkeys(spine):
            with package.optional():
                texts.append(html_text(decode(package.read(chapter))))
    finally:
        document.pages = ["\n\n".join(filter(None, [*texts, *map(html_text, about)]))]
