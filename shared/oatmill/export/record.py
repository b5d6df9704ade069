"""The OATS record. Blocks are checked and encoded where their page is read; records only frame them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from hashlib import sha256
from typing import Any

import msgspec
import oatschema

from oatmill.errors import Internal
from oatmill.limits import MAX_BLOCK_CHARS
from oatmill.model import Block, PageSummary

SCHEMA_VERSION = "0.8.0"

_encoder = msgspec.json.Encoder()
# A page, and which of its blocks go into one record.
_Share = tuple[PageSummary, range]


def encode_blocks(page_number: int, blocks: Sequence[Block]) -> tuple[bytes, int, int]:
    """Return a line of JSON for each block, and how many have a box and how many have none."""
    if not blocks:
        return b"", 0, 0
    texts = {block[0] for block in blocks}
    if max(map(len, texts)) > MAX_BLOCK_CHARS:
        pieces = [(piece, box, score) for text, box, score in blocks for piece in _split(text)]
        return encode_blocks(page_number, pieces)
    prefix = f"p{page_number}-"
    stems = {text: f"{prefix}{sha256(text.encode()).hexdigest()[:12]}-" for text in texts}
    counts = dict.fromkeys(stems.values(), 0)
    items: list[dict[str, Any]] = []
    plain = 0
    # Flat: this runs for every block.
    for text, box, score in blocks:
        stem = stems[text]
        count = counts[stem] = counts[stem] + 1
        name = f"{stem}{count}"
        if box is None:
            item = {"id": name, "block_type": "text", "text": text, "page_number": page_number}
            plain += 1
        else:
            x, y, width, height = box
            place = {"x": x, "y": y, "width": width, "height": height}
            item = {"id": name, "block_type": "box", "text": text, "page_number": page_number, "box": place}
        if score is not None:
            item["score"] = round(score, 3)
        items.append(item)
    for start in range(0, len(items), 10_000):
        _check({"unit": "per_mille", "blocks": items[start : start + 10_000]})
    return _encoder.encode_lines(items), len(items) - plain, plain


def write_records(
    pages: Sequence[PageSummary], blocks_of: Callable[[int], bytes], max_blocks: int
) -> Iterator[Iterator[bytes]]:
    """Yield the pieces of each record, a record being as many whole pages as fit."""
    for shares in _divide(pages, max_blocks):
        yield _write_record(shares, blocks_of)


def _split(text: str) -> Iterator[str]:
    """Yield pieces that add up to the text, cut after a space wherever there is one."""
    start = 0
    while len(text) - start > MAX_BLOCK_CHARS:
        limit = start + MAX_BLOCK_CHARS
        end = max(text.rfind(space, start, limit) for space in " \n\t") + 1 or limit
        yield text[start:end]
        start = end
    yield text[start:]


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
            yield separator + _lines(page, share, blocks_of).replace(b"\n", b",\n")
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
