"""The blocks of an OATS record, encoded where their page is read.

They fit the schema by construction, which tests/export/test_blocks.py holds them to: readers clamp their
boxes and scores, and long texts are split here.
"""

from collections.abc import Iterator, Sequence
from hashlib import sha256

import msgspec

from oatmill.limits import MAX_BLOCK_CHARS
from oatmill.model import Block

# The part of an id that a text gives, by text. A document's pages repeat many cells, signs and running heads.
Stems = dict[str, str]
_MAX_STEMS = 10_000

_encode_lines = msgspec.json.Encoder().encode_lines


class _Box(msgspec.Struct, gc=False):
    x: int
    y: int
    width: int
    height: int


class _Block(msgspec.Struct, gc=False, omit_defaults=True):
    id: str
    block_type: str
    text: str
    page_number: int
    box: _Box | None = None
    score: float | None = None


def encode_blocks(
    page_number: int, blocks: Sequence[Block], known: Stems | None = None
) -> tuple[bytes, int, int]:
    """Return a line of JSON for each block, and how many have a box and how many have none.

    `known` is carried from page to page, so that a text is hashed once.
    """
    prefix, items, plain = f"p{page_number}-", [], 0
    counts: dict[str, int] = {}
    stems = {} if known is None else known
    if len(stems) > _MAX_STEMS:
        stems.clear()
    # Flat: this runs for every block.
    for text, box, score in blocks:
        if text in stems:
            stem = stems[text]
        elif len(text) <= MAX_BLOCK_CHARS:
            stem = stems[text] = sha256(text.encode()).hexdigest()[:12]
        else:
            pieces = [(piece, *block[1:]) for block in blocks for piece in _split(block[0])]
            return encode_blocks(page_number, pieces, stems)
        count = counts[stem] = counts.get(stem, 0) + 1
        score = None if score is None else round(score, 3)
        if box is None:
            items.append(_Block(f"{prefix}{stem}-{count}", "text", text, page_number, None, score))
            plain += 1
        else:
            items.append(_Block(f"{prefix}{stem}-{count}", "box", text, page_number, _Box(*box), score))
    return _encode_lines(items), len(items) - plain, plain


def _split(text: str) -> Iterator[str]:
    """Yield pieces that add up to the text, cut after a space wherever there is one."""
    start = 0
    while len(text) - start > MAX_BLOCK_CHARS:
        limit = start + MAX_BLOCK_CHARS
        end = max(text.rfind(space, start, limit) for space in " \n\t") + 1 or limit
        yield text[start:end]
        start = end
    yield text[start:]
