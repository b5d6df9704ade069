"""Packing what was read of a page into the part that leaves the worker."""

from collections.abc import Sequence

import msgspec

from oatmill.export.record import encode_blocks
from oatmill.model import Block, Element, PackedPage, PageSummary


def pack(page: PageSummary, blocks: Sequence[Block], elements: Sequence[Element]) -> PackedPage:
    record, page.boxed_blocks, page.plain_blocks = encode_blocks(page.report.page_number, blocks)
    return PackedPage(page, record, msgspec.msgpack.encode(elements) if elements else b"")
