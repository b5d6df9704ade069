"""Find the headings that an author made by hand, with bold, capitals or larger type in place of a style."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

from oatmill.formats.docx.items import StoryElement, Type
from oatmill.formats.docx.spans import Span

MAX_WORDS, MAX_CHARS = 14, 120
# With a full stop, more words than this are a sentence, unless they are numbered.
MAX_STOPPED_WORDS = 3
LARGER_RATIO = 1.15
# So many paragraphs in a row, all set alike, are an address, a list or a cover.
MIN_SERIES = 3
# Capitals alone head a paragraph of at least this length, and not a signature's or an address's next line.
MIN_TEXT_CHARS = 40
MAX_LEVEL = 6

_NUMBER = re.compile(r"(\d{1,2}(?:\.\d{1,2})*)[.)]?\s+")
_WORD = re.compile(r"[^\W\d_]{3}|[\u2e80-\ud7ff]")
# A label with its value, a blank to fill in, an amount, an address on the web, or a remark in brackets.
_NO_TITLE = re.compile(r"\t|:\s*[\d$€£]|___|[$€£¥]\s?\d|@|https?:|^\(.*\)$|[,;!]$")


def type_of(spans: Sequence[Span], text: str) -> Type | None:
    """Return what all the words of a paragraph share, or None if it has none."""
    looks = [span.look for span in spans if not span.is_unseen and any(map(str.isalpha, span.text))]
    if not looks:
        return None
    capitals = text.isupper() or all(look.capitals for look in looks)
    return Type(min(look.size for look in looks), all(look.bold for look in looks), capitals)


def mark_headings(items: Sequence[StoryElement]) -> None:
    """Make headings of short paragraphs that stand out from the text, a level below the styled one above."""
    shown = [item for item in items if item.paragraphs and item.element.kind != "comment"]
    letters = Counter[Type]()
    for item in shown:
        if item.type and item.element.kind != "heading":
            letters[item.type] += len(item.paragraphs[0])
    if not letters:
        return
    body = letters.most_common(1)[0][0]
    in_series = {
        id(item)
        for _, group in groupby(shown, lambda item: item.type)
        if len(run := list(group)) >= MIN_SERIES
        for item in run
        if not _NUMBER.match(item.paragraphs[0])
    }
    found = {
        id(item): _rank(item, item.type)
        for item, after in pairwise(shown)
        if item.type and id(item) not in in_series and _is_heading(item, item.type, after, body)
    }
    styled, open_ranks = 0, list[tuple[Type, int]]()
    for item in shown:
        if rank := found.get(id(item)):
            open_ranks = [*(other for other in open_ranks if other > rank), rank]
            item.element.kind, item.element.level = "heading", min(styled + len(open_ranks), MAX_LEVEL)
        elif item.element.kind == "heading":
            styled, open_ranks = item.element.level, []


def _rank(item: StoryElement, own: Type) -> tuple[Type, int]:
    number = _NUMBER.match(item.paragraphs[0])
    return own, -number[1].count(".") if number else 0


def _is_heading(item: StoryElement, own: Type, after: StoryElement, body: Type) -> bool:
    text = item.paragraphs[0]
    if (
        len(text) > MAX_CHARS
        or item.element.kind == "heading"
        or item.element.links
        or own.size < body.size / LARGER_RATIO
    ):
        return False
    number = _NUMBER.match(text)
    # A list's item heads what follows only if that is not just the next item.
    if item.element.kind == "list_item" and not (
        number and (after.element.kind, after.element.level) != ("list_item", item.element.level)
    ):
        return False
    title = text[number.end() :] if number else text
    words = len(title.split())
    if (
        words > MAX_WORDS
        or not _WORD.search(title)
        or _NO_TITLE.search(title)
        or (title[0].islower() and not own.capitals)
    ):
        return False
    if title[-1] == "." and words > MAX_STOPPED_WORDS and not number:
        return False
    if own.size >= LARGER_RATIO * body.size or own.bold > body.bold:
        return ": " not in title or own.size > body.size or any(map(str.isdigit, text.partition(":")[0]))
    return own.capitals > body.capitals and sum(map(len, after.paragraphs)) >= MIN_TEXT_CHARS
