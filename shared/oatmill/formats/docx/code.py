"""Join the paragraphs of a listing into one element of code."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from oatmill.formats.docx.items import PAGE_NUMBER, StoryElement, moved
from oatmill.model import Element, Line, Link

# A document with this share of its characters monospaced is typewritten, and its font says nothing.
TYPEWRITTEN_SHARE = 0.85
# A listing in which this share of the lines have signs that no prose has is code, whatever else it holds.
MIN_CODE_LINE_SHARE = 0.3
# A typewritten quotation has this share of its characters in lines that read like sentences.
MIN_PROSE_SHARE = 0.6
# So much of a line is enough to tell what it is.
SAMPLE_CHARS = 200
# A character of 10-point Courier is this wide, in twentieths of a point.
CHARACTER_TWIPS = 120
MAX_INDENT_CHARS = 80

_looks_like_code = re.compile(
    r"[{}]|\w\(.*\)[;:]?$|\w\(\)|\s[-+*/:=!<>]?=\s|\w=\S|</\w|^\s*(?:#|//|\$ )|\s--?[a-z]"
).search
_looks_like_prose = re.compile(r"(?:[^\W\d_]+[,.;:']?\s+){8}|^\s*[A-Z][a-z]*(?:,?\s+\w+){3,}[.?!]$").search


def join_code(items: Sequence[StoryElement]) -> Iterator[StoryElement]:
    lengths = [(sum(map(len, item.paragraphs)), item) for item in items if item.element.kind != "comment"]
    typed = sum(length for length, item in lengths if item.is_monospaced)
    typed_share = typed / max(sum(length for length, _ in lengths), 1)
    for is_listed, group in groupby(items, lambda item: item.code_line is not None):
        own = list(group)
        if is_listed and _is_code(own, typed_share):
            yield _listing(own)
        else:
            yield from own


def _is_code(items: Sequence[StoryElement], typed_share: float) -> bool:
    if any(item.code_line and item.code_line.by_style for item in items):
        return True
    lines = [line.text for item in items for line in item.element.lines if line.text.strip()]
    if sum(bool(_looks_like_code(line[:SAMPLE_CHARS])) for line in lines) >= MIN_CODE_LINE_SHARE * len(lines):
        return typed_share < 1
    prose = sum(len(line) for line in lines if _looks_like_prose(line[:SAMPLE_CHARS]))
    return typed_share < TYPEWRITTEN_SHARE and prose < MIN_PROSE_SHARE * sum(map(len, lines))


def _listing(items: Sequence[StoryElement]) -> StoryElement:
    margin = min(item.code_line.indent for item in items if item.code_line)
    pieces: list[str] = []
    links: list[Link] = []
    length = 0
    for item in items:
        assert item.code_line
        line = item.code_line
        indent = " " * min(round((line.indent - margin) / CHARACTER_TWIPS), MAX_INDENT_CHARS)
        gap = "\n" * (line.blank_lines + 1) if pieces else ""
        lead = line.lead.replace("\u00a0", " ")
        start = gap + (lead if pieces else lead.rpartition("\n")[2]) + indent
        text = item.paragraphs[0].replace("\u00a0", " ").replace("\n", f"\n{indent}")
        pieces.append(start + text)
        links += moved(item.element.links, length + len(start), length + len(pieces[-1]))
        length += len(pieces[-1])
    lines = [Line(text) for text in "".join(pieces).split("\n")]
    element = Element("code", PAGE_NUMBER, lines=lines, links=links)
    return StoryElement(
        element, [item.paragraphs[0] for item in items], [text for item in items for text in item.recorded]
    )
