"""The OATS record. It frames the blocks that `blocks` encoded where their page was read."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import msgspec
import oatschema

from oatmill.errors import Internal
from oatmill.export.interface import Contents, Files
from oatmill.model import PageSummary

SCHEMA_VERSION = "0.8.0"

_encoder = msgspec.json.Encoder()
# A page, and which of its blocks go into one record.
_Share = tuple[PageSummary, range]


def write(contents: Contents) -> Files:
    return write_records(contents.pages, contents.blocks, contents.options.max_blocks)


def write_records(
    pages: Sequence[PageSummary], blocks_of: Callable[[int], bytes], max_blocks: int
) -> Iterator[Iterator[bytes]]:
    """Yield the pieces of each record, a record being as many whole pages as fit."""
    for shares in _divide(pages, max_blocks):
        yield _write_record(shares, blocks_of)


def _divide(pages: Sequence[PageSummary], max_blocks: int) -> Iterator[list[_Share]]:
    shares: list[_Share] = []
    used = 0
    for page in pages:
        count = page.boxed_blocks + page.plain_blocks
        for start in range(0, count or 1, max_blocks):
            share = range(start, min(start + max_blocks, count))
            if used + len(share) > max_blocks:
                yield shares
                shares, used = [], 0
            shares.append((page, share))
            used += len(share)
    yield shares


def _write_record(shares: list[_Share], blocks_of: Callable[[int], bytes]) -> Iterator[bytes]:
    boxed = plain = 0
    for page, share in shares:
        with_box = page.boxed_blocks
        if with_box > 0 and len(share) < with_box + page.plain_blocks:
            lines = _lines(page, share, blocks_of).splitlines()
            with_box = sum(b'","block_type":"box"' in line[:64] for line in lines)
        boxed, plain = boxed + with_box, plain + len(share) - with_box
    pages = [page for page, _ in shares]
    frame = {
        "extraction_type": "boxes" if not plain else "mixed" if boxed else "text",
        "unit": "per_mille",
        **_size("page_width", {page.report.page_number: int(page.width) for page in pages}),
        **_size("page_height", {page.report.page_number: int(page.height) for page in pages}),
        "attributes": {
            "chunk_type": "page_range",
            "start_page": pages[0].report.page_number,
            "end_page": pages[-1].report.page_number,
        },
        "blocks": [],
    }
    _check(frame)
    yield _encoder.encode(frame).removesuffix(b"]}")
    separator = b"\n"
    for page, share in shares:
        if share:
            yield separator
            yield _lines(page, share, blocks_of).replace(b"\n", b",\n")
            separator = b",\n"
    yield b"\n]}\n"


def _lines(page: PageSummary, share: range, blocks_of: Callable[[int], bytes]) -> bytes:
    lines = blocks_of(page.report.page_number)[:-1]
    if len(share) == page.boxed_blocks + page.plain_blocks:
        return lines
    return b"\n".join(lines.split(b"\n", share.stop)[share.start : share.stop])


def _size(key: str, by_page: dict[int, int]) -> dict[str, object]:
    pages = defaultdict[int, list[int]](list)
    for number, value in by_page.items():
        pages[value].append(number)
    sizes = [{"value": value, "pages": numbers} for value, numbers in pages.items() if value > 0]
    return {key: sizes[0]["value"] if len(pages) == 1 else sizes} if sizes else {}


def _check(record: dict[str, Any]) -> None:
    if not oatschema.get_validator("document-extraction", SCHEMA_VERSION).is_valid(record):
        raise Internal("The record does not fit the OATS schema, and was not written.")
