"""The largest documents that Limner reads."""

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
HTML_NESTING = 200
PICTURE_BYTES = 200 * MB


def check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise DocumentError(f"it is over the limit of {limit:,} {what}")
