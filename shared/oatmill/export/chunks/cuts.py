"""Where to cut a segment: to fill a chunk, or to start the next one's overlap."""

import re
from bisect import bisect_left, bisect_right

from oatmill.export.chunks.draft import Draft, Span
from oatmill.export.chunks.tokens import (
    MAX_CHARS_PER_TOKEN,
    count_term,
    count_tokens,
    estimate_tokens,
    short_terms,
)

# A longer run without a space is a script that has none, or data: it may be cut anywhere.
MAX_WORD_CHARS = 64

_SENTENCE_END = re.compile(r"[.!?…][\"'”’)\]]*(?=\s+[^\sa-z])|[。！？]|\S(?=\n)")
_LINE_END = re.compile(r"\S(?=\n)")
_LINE_START = re.compile(r"\n[ \t]*(?=\S)")
_WORD_END = re.compile(r"\S(?=\s)|[，。、；：！？]")
_WORD_START = re.compile(r"(?<=[\s，。、；：！？])\S")
_LONG_RUN = re.compile(rf"[^\s，。、；：！？]{{{MAX_WORD_CHARS}}}")
_VISIBLE = re.compile(r"\S")


def head_that_fits(draft: Draft, span: Span, limit: int, at_sentence: bool) -> Span | None:
    """Return the most whole words of a span that the draft has room for.

    An empty draft takes part of a word.
    """
    text, start, room = span.segment.text, span.start, limit - draft.tokens
    reach = min(span.end, start + MAX_CHARS_PER_TOKEN * room)

    def overflows(end: int) -> bool:
        head = Span(span.segment, start, start + len(text[start:end].rstrip()))
        return draft.tokens_with(head) > limit or head.is_only_mark

    reach = min(reach, start + _chars_in(text[start:reach], room))
    window = min(reach + 1, span.end)
    ends = [found.end() for found in _WORD_END.finditer(text, start, window)]
    if reach == span.end:
        ends.append(reach)
    if span.segment.role == "code":
        if reach < span.end or overflows(reach):
            line_ends = [found.end() for found in _LINE_END.finditer(text, start, window)]
            # A line is cut only if it is too long for a chunk of its own.
            ends = line_ends if draft.spans else ends + line_ends
    elif at_sentence and (reach < span.end or overflows(reach)):
        # Not so early that the chunk is left half empty.
        middle = (start + reach) // 2
        ends += [found.end() for found in _SENTENCE_END.finditer(text, middle, window)]
    end = next((end for end in reversed(ends) if not overflows(end)), start)
    if end == start and (not draft.spans or _is_in_long_run(text, start)):
        likely = bisect_right(
            range(start + 1, reach + 1), room, key=lambda at: estimate_tokens(text[start:at])
        )
        end = next((end for end in range(start + likely, start, -1) if not overflows(end)), start)
        end = start + len(text[start:end].rstrip())
    return Span(span.segment, start, end) if end > start else None


def rest_after(head: Span, span: Span) -> Span | None:
    found = _VISIBLE.search(span.segment.text, head.end, span.end)
    rest = Span(span.segment, found.start(), span.end) if found else None
    return None if rest and rest.is_only_mark else rest


def tail_within(span: Span, tokens: int) -> Span | None:
    """Return the most whole words, or lines of code, from the end of a span that fit in `tokens`."""
    text, end = span.segment.text, span.end
    reach = max(span.start, end - MAX_CHARS_PER_TOKEN * tokens)
    starts = [span.start] * (reach == span.start)
    is_code = span.segment.role == "code"
    if is_code:
        starts += [found.end() for found in _LINE_START.finditer(text, reach, end)]
    else:
        starts += [found.start() for found in _WORD_START.finditer(text, reach + 1, end)]
    if not is_code and _is_in_long_run(text, end):
        starts += [
            found.start() for found in _VISIBLE.finditer(text, starts[-1] + 1 if starts else reach, end)
        ]
    likely = bisect_left(starts, True, key=lambda start: estimate_tokens(text[start:end]) <= tokens)
    tails = (Span(span.segment, start, end, repeated=True) for start in starts[likely:])
    return next((tail for tail in tails if 0 < count_tokens(tail.text) <= tokens), None)


def _is_in_long_run(text: str, at: int) -> bool:
    return bool(_LONG_RUN.search(text, max(at - MAX_WORD_CHARS, 0), at + MAX_WORD_CHARS))


def _chars_in(text: str, tokens: int) -> int:
    """Return the length of the terms that make `tokens`, and of the one that goes over."""
    length = 0
    for term in short_terms(text):
        length, tokens = length + len(term), tokens - count_term(term)
        if tokens < 0:
            break
    return length
