"""Limits on size, nesting and time. docs/formats.md states each of these."""

MB = 1024 * 1024

DEPTH = 10
"""Levels of attachments and archives inside one another."""

TEXT_BYTES = 128 * MB
"""Of one text file or web page."""

TEXT_PIECE_BYTES = 2 * MB
"""A larger text file, web page, or text part of a Word or OpenDocument file is read in pieces of this size."""

PARSED_BYTES = 16 * MB
"""A larger JSON or XML file of data is indexed in pieces too, without being parsed."""

MEMBER_BYTES = 2048 * MB
"""Of one unpacked message, attachment or archive entry."""

PART_BYTES = 512 * MB
"""Of one XML part of an Office file or e-book."""

WHOLE_FILE_BYTES = 1024 * MB
"""Of a RAR, DjVu, OneNote or signed file, which its library holds in memory."""

ARCHIVE_ENTRIES = 200_000

EXPANSION_FLOOR = 256 * MB
EXPANSION_RATIO = 100
"""One file may unpack to `EXPANSION_FLOOR` plus this many times its size, in all. This stops zip bombs."""

OCR_SECONDS = 90
"""For Tesseract, on one page."""

OCR_PIXELS = 25_000_000
"""A larger page is scaled down."""
