"""Turns a file into documents: its own, and one for each message, attachment or archive entry in it.

Each format's module and libraries are imported when first needed.
"""

from desktop_miner.engine.readers.choice import is_current, wants_content
from desktop_miner.engine.readers.document import Document, OcrCache, Options
from desktop_miner.engine.readers.nesting import extract, read

__all__ = ["Document", "OcrCache", "Options", "extract", "is_current", "read", "wants_content"]
