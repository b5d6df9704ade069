"""The `textract` export: the document in the shape of Amazon Textract's AnalyzeDocument reply.

`page` makes a page's blocks, with those of its `words`, `tables` and `forms`, and `blocks` encodes them.
"""

from collections.abc import Iterator

import msgspec

from oatmill.export.interface import Contents, Files
from oatmill.export.textract.blocks import encode_page
from oatmill.export.textract.page import page_blocks

# The version of the reply's shape that clients know.
MODEL_VERSION = "1.0"


def write(contents: Contents) -> Files:
    yield _pieces(contents)


def _pieces(contents: Contents) -> Iterator[bytes]:
    """Write a line for each block, and hold one page at a time."""
    frame = {
        "DocumentMetadata": {"Pages": len(contents.pages)},
        "AnalyzeDocumentModelVersion": MODEL_VERSION,
        "Blocks": [],
    }
    yield msgspec.json.encode(frame).removesuffix(b"]}")
    gap = b"\n"
    for section in contents.sections(word_boxes=True):
        blocks = page_blocks(section, contents.fields(section.page_number))
        for line in encode_page(blocks, section.page_number, contents.info.sha256):
            yield gap + line
            gap = b",\n"
    yield b"\n]}\n"
