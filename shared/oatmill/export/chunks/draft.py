"""The chunk that is being filled, and its exact size as it grows."""

from bisect import bisect_left
from collections.abc import Iterable

from msgspec import Struct

from oatmill.export.chunks.segments import Segment
from oatmill.export.chunks.tokens import MAX_CHARS_PER_TOKEN, count_term, terms
from oatmill.model.strikes import STRIKE_MARK

# A deeper indent could leave the smallest chunk no room for its line.
MAX_INDENT_CHARS = 128


class Span(Struct):
    """A stretch of a segment, without spaces at its edges."""

    segment: Segment
    start: int
    end: int
    repeated: bool = False  # an earlier chunk has it too

    @property
    def text(self) -> str:
        """Return its text, with the indent of a line of code, and both marks of a strike that it cuts."""
        segment, start = self.segment, self.start
        text = self._marked() if segment.strikes else segment.text[start : self.end]
        if segment.role != "code":
            return text
        indent = segment.text[max(start - MAX_INDENT_CHARS, 0) : start].rpartition("\n")[2]
        return indent + text if indent.isspace() and len(indent) < MAX_INDENT_CHARS else text

    @property
    def is_only_mark(self) -> bool:
        return 0 < self.end - self.start <= len(STRIKE_MARK) and not self.text

    def _marked(self) -> str:
        start, end, opening, closing, width = self.start, self.end, "", "", len(STRIKE_MARK)
        if cut := self._strike_around(start):
            start, opening = (
                (max(start, cut[0] + width), STRIKE_MARK) if start < cut[1] - width else (cut[1], "")
            )
        if cut := self._strike_around(end):
            end, closing = (min(end, cut[1] - width), STRIKE_MARK) if end > cut[0] + width else (cut[0], "")
        text = self.segment.text[start:end].rstrip()
        return opening + (text.lstrip() if start > self.start else text) + closing if text else ""

    def _strike_around(self, at: int) -> tuple[int, int] | None:
        strikes = self.segment.strikes
        before = bisect_left(strikes, (at, at))
        return strikes[before - 1] if before and at < strikes[before - 1][1] else None


class Draft:
    def __init__(self, spans: Iterable[Span] = ()) -> None:
        self.spans: list[Span] = []
        self.tokens = 0
        self._last_term = ""  # the only part whose tokens can change with what follows
        for span in spans:
            self.add(span)

    @property
    def text(self) -> str:
        return self.spans[0].text + "".join([span.segment.gap + span.text for span in self.spans[1:]])

    def add(self, span: Span, limit: float = float("inf")) -> bool:
        """Adds it, unless that would make more than `limit` tokens."""
        if span.end - span.start > MAX_CHARS_PER_TOKEN * limit:
            return False
        tokens, last_term = self._with(span)
        if tokens > limit:
            return False
        self.spans.append(span)
        self.tokens, self._last_term = tokens, last_term
        return True

    def tokens_with(self, span: Span) -> int:
        return self._with(span)[0]

    def _with(self, span: Span) -> tuple[int, str]:
        before = self._last_term + span.segment.gap if self.spans else ""
        found = terms(before + span.text)
        return self.tokens - count_term(self._last_term) + sum(map(count_term, found)), found[-1]
