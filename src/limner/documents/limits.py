"""The largest documents that Limner reads."""

import re

from limner.errors import DocumentError

MB = 2**20
TEXT_BYTES = 8 * MB  # Markdown or plain text; a 100,000-word book is under 1 MB.
HTML_BYTES = 100 * MB  # A page may hold its pictures.
DOCX_BYTES = 1024 * MB  # Packed or unpacked; 100 photos from a phone are 500 MB.
DOCX_XML_BYTES = 64 * MB
DOCX_TAGS = 2_000_000  # Parsed, each takes some hundred bytes.
DOCX_PARTS = 10_000
DOCX_EXPANSION = 20  # Times the file's size, beyond the allowance for XML.
LINES = 200_000
HTML_TAGS = 1_000_000
MARKDOWN_NESTING = 40  # A list takes two levels.
MARKDOWN_PARAGRAPH_MARKS = 20_000  # The inline parser slows down on long runs of markup.
MARKDOWN_BLOCKS = 200_000  # A table's cells count, and those that a short row leaves out.
MARKDOWN_LINK_EXPANSION = 20  # Times the text's size: each use of a reference repeats its address.
HTML_NESTING = 200
HTML_ATTRIBUTES = 10_000  # In one tag. The sanitiser compares each with all the others.
CSS_BYTES = 8 * MB
CSS_STEPS = 3_000_000  # Tests of a selector, and moves from an element to its relatives.
REPEATED_PICTURE_BYTES = 256 * MB  # A page holds a copy of a picture for each use of it.
PICTURE_BYTES = 200 * MB


def check_references(markup: str) -> None:
    """html.unescape raises on a number too long for int()."""
    if re.search("&#[0-9]{101}", markup):
        raise DocumentError("it is over the limit of 100 digits in a character reference")


def check_repeats(size: int) -> None:
    check(size // MB, REPEATED_PICTURE_BYTES // MB, "MB of repeated pictures")


def check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise DocumentError(f"it is over the limit of {limit:,} {what}")
