"""A block of the reply, where it lies, and its JSON."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean

import msgspec
from msgspec import Struct

from oatmill.geometry import PER_MILLE, Box, Rect, union

CERTAIN = 100.0
WHOLE_PAGE: Rect = (0, 0, PER_MILLE, PER_MILLE)
# Enough to keep the lines of a long DOCX apart on its one page.
_DIGITS = 7

_encode = msgspec.json.Encoder().encode


class Block(Struct, eq=False, gc=False):
    kind: str
    rect: Rect  # in thousandths of the page
    confidence: float | None = None  # 0 to 100
    children: Sequence["Block"] = ()
    text: str | None = None
    details: Mapping[str, object] | None = None  # what only some kinds have, under Textract's names
    related: Mapping[str, Sequence["Block"]] | None = None  # other than its children


def around(kind: str, children: Sequence[Block], rect: Rect | None = None) -> Block:
    """Make a block that is as sure as its children are, and by default just large enough for them."""
    scores = [child.confidence for child in children if child.confidence is not None]
    confidence = fmean(scores) if scores else CERTAIN
    return Block(kind, rect or union(child.rect for child in children), confidence, children)


def as_rect(box: Box) -> Rect:
    x, y, width, height = box
    return (x, y, x + width, y + height)


def part_of(rect: Rect, across: tuple[float, float] = (0, 1), down: tuple[float, float] = (0, 1)) -> Rect:
    """Return what lies between these shares of a rectangle's width and height."""
    left, top, right, bottom = rect
    width, height = right - left, bottom - top
    return (
        left + across[0] * width,
        top + down[0] * height,
        left + across[1] * width,
        top + down[1] * height,
    )


def encode_page(blocks: Sequence[Block], page_number: int, sha256: str) -> Iterator[bytes]:
    """Yield each block's JSON. An id reads as a UUID, and comes from the file, the page and a count."""
    stem = f"{sha256[:8]}-{sha256[8:12]}-4{sha256[12:15]}-8{sha256[15:18]}-{page_number:04x}"
    numbers = {block: number for number, block in enumerate(blocks)}

    def ids(some: Iterable[Block]) -> list[str]:
        return [f"{stem}{numbers[block]:08x}" for block in some]

    for number, block in enumerate(blocks):
        fields: dict[str, object] = {"BlockType": block.kind}
        if block.confidence is not None:
            fields["Confidence"] = round(block.confidence, 1)
        if block.text is not None:
            fields["Text"] = block.text
        fields |= block.details or {}
        fields |= {"Geometry": _geometry(block.rect), "Id": f"{stem}{number:08x}", "Page": page_number}
        related = {"CHILD": block.children, **(block.related or {})}
        if links := [{"Type": kind, "Ids": ids(some)} for kind, some in related.items() if some]:
            fields["Relationships"] = links
        yield _encode(fields)


def _geometry(rect: Rect) -> dict[str, object]:
    left, top, right, bottom = [round(edge / PER_MILLE, _DIGITS) for edge in rect]
    size = {"Width": round(right - left, _DIGITS), "Height": round(bottom - top, _DIGITS)}
    corners = ((left, top), (right, top), (right, bottom), (left, bottom))
    return {
        "BoundingBox": {**size, "Left": left, "Top": top},
        "Polygon": [{"X": x, "Y": y} for x, y in corners],
    }
