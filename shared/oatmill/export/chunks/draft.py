"""The chunk that is being filled, and its exact size as it grows."""

from collections.abc import Iterable

from msgspec import Struct

from oatmill.export.chunks.segments import Segment
from oatmill.export.chunks.tokens import MAX_CHARS_PER_TOKEN, count_term, terms


class Span(Struct):
    """A stretch of a segment, without spaces at its edges."""

    segment: Segment
    start: int
    end: int
    repeated: bool = False  # an earlier chunk has it too

    @property
    def text(self) -> str:
        return self.segment.text[self.start : self.end]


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
