"""Join the stretches of a paragraph into its text, marking what is raised, lowered or struck."""

import re
from collections.abc import Sequence
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from oatmill.formats.docx.check_boxes import needs_gap
from oatmill.formats.docx.looks import Look
from oatmill.model import Link
from oatmill.model.marks import lowered, raised
from oatmill.model.strikes import strike

# Word's own step is 3 points, about 0.25 em. Converters from PDF nudge plain text by up to 0.1 em.
MIN_SHIFT_EM = 0.15
# In type of at most this share of the size, a smaller shift is enough.
SMALL_TYPE_SHARE, MIN_SMALL_SHIFT_EM = 0.85, 0.08
# A longer stretch was moved to line up with something, such as a picture.
MAX_SHIFTED_CHARS = 12
# Enough of the text before a superscript to tell an ordinal.
_CONTEXT_CHARS = 8
# Word draws this character, unlike its own optional hyphen. Beside a digit it is no place to break a word.
_SOFT_MINUS = re.compile(r"(?<=\d)\xad|\xad(?=[$€£.,]?\d)")


class Span(Struct, gc=False):
    text: str
    look: Look
    url: str = ""
    is_unseen: bool = False  # it has the colour of its background
    is_equation: bool = False
    is_level: bool = False  # it is never marked as raised or lowered: a note's mark, a tab


def as_seen(spans: Sequence[Span]) -> tuple[str, list[Link]]:
    """Return the text that shows, and its links and strikes.

    What is unseen still keeps its neighbours apart.
    """
    seen = [replace(span, text=" ", url="") if span.is_unseen else span for span in spans]
    return _joined(_with_scripts(seen))


def as_recorded(spans: Sequence[Span]) -> str:
    """Return the text for the record, which keeps what is unseen."""
    return _joined(_with_scripts(spans))[0]


def _with_scripts(spans: Sequence[Span]) -> Sequence[Span]:
    if not any(span.look.position or span.look.alignment != "baseline" for span in spans):
        return spans
    inked = [span for span in spans if span.text.strip()]
    level = [span.look for span in inked if span.look.alignment == "baseline"]
    if not level:
        return spans  # small print that is all raised, and has no neighbour to fuse with
    base = min(level, key=lambda look: (abs(look.position), -look.size))
    marked: list[Span] = []
    groups = [
        (key[0], list(own))
        for key, own in groupby(spans, lambda span: (_side(span, base), span.look.is_struck))
    ]
    for at, (side, own) in enumerate(groups):
        text, look = "".join(span.text for span in own), own[0].look
        before = "".join(span.text[-_CONTEXT_CHARS:] for span in marked[-_CONTEXT_CHARS:])
        after = groups[at + 1][1][0].text if at + 1 < len(groups) else ""
        if not side or _is_only_moved(look, base, before, text, after):
            marked += own
            continue
        shown = raised(text, before) if side > 0 else lowered(text)
        url = next((span.url for span in own if span.url), "")
        marked += own if shown == text else [Span(shown, look, url)]
    return marked


def _is_small(look: Look, base: Look) -> bool:
    return look.size <= SMALL_TYPE_SHARE * base.size


def _is_only_moved(look: Look, base: Look, before: str, text: str, after: str) -> bool:
    """Tell whether text off the baseline is no script: it is long, or stands apart in full size."""
    touches = any(len(pair.strip()) == 2 for pair in (before[-1:] + text[0], text[-1] + after[:1]))
    is_script = len(text.strip()) <= MAX_SHIFTED_CHARS and (touches or _is_small(look, base))
    return look.alignment == "baseline" and not is_script


def _side(span: Span, base: Look) -> int:
    """Return 1 for a raised span, -1 for a lowered one, and else 0."""
    look = span.look
    if span.is_level or span.is_equation:
        return 0
    if look.alignment != "baseline":
        return 1 if look.alignment == "superscript" else -1
    shift = (look.position - base.position) / base.size
    if abs(shift) < (MIN_SMALL_SHIFT_EM if _is_small(look, base) else MIN_SHIFT_EM) or look.size > base.size:
        return 0
    return 1 if shift > 0 else -1


def _joined(spans: Sequence[Span]) -> tuple[str, list[Link]]:
    pieces: list[str] = []
    links: list[Link] = []
    strikes: list[Link] = []
    length, last = 0, None
    for span in spans:
        if last and _would_fuse(last, span):
            pieces.append(" ")
            length += 1
        start, length, last = length, length + len(span.text), span
        pieces.append(span.text)
        if span.url and links and (links[-1].end, links[-1].url) == (start, span.url):
            links[-1].end = length
        elif span.url:
            links.append(Link(start, length, span.url))
        if span.look.is_struck:
            strikes.append(strike(start, length))
    text = "".join(pieces)
    return (_SOFT_MINUS.sub("-", text) if "\xad" in text else text), links + strikes


def _would_fuse(first: Span, second: Span) -> bool:
    before, after = first.text[-1], second.text[0]
    if first.is_equation and before.isalnum() and any(sign in first.text for sign in "/^_√"):
        return after.isascii() and after.isalnum()
    if (first.is_equation or second.is_equation) and before.isdigit() and after.isdigit():
        return True
    return not (before + after).isascii() and needs_gap(before, after)
