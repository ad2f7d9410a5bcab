"""Content wrapped in a digital signature (CMS): an S/MIME mail, or a signed document such as invoice.pdf.p7m.

The signature is not checked.
"""

from asn1crypto.cms import ContentInfo

from desktop_miner.engine.readers import none
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.source import Locked, Member, Source
from desktop_miner.reasons import because


def read(source: Source, document: Document) -> list[Member] | None:
    if not (content := signed_content(source.read_whole())):
        none.read(source, document)
        return None
    name = source.name.rpartition(".")[0] or source.name
    # The member's path is fixed, because the signed file may be renamed without being read again.
    member = Member.of("contents", content)
    member.name = "smime.eml" if name == "smime" else name
    return [member]


def signed_content(data: bytes) -> bytes:
    """Empty for a detached signature or a list of certificates."""
    wrapper = ContentInfo.load(data)
    if wrapper["content_type"].native != "signed_data":
        raise Locked(because("encrypted-message"))
    return bytes(wrapper["content"]["encap_content_info"]["content"].native or b"")
