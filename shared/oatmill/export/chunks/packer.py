"""Packing segments into drafts of at most `max_tokens`."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from oatmill.export.chunks.cuts import head_that_fits, rest_after, tail_within
from oatmill.export.chunks.draft import Draft, Span
from oatmill.export.chunks.segments import Segment
from oatmill.options import Options

# These say nothing without what follows them, so a chunk does not end with one if it can be helped.
_INTRODUCTIONS = ("heading", "table_header")


class Packer:
    """Each method yields the drafts that it fills."""

    def __init__(self, options: Options) -> None:
        self._limit, self._overlap = options.max_tokens, options.overlap_tokens
        self._chunker = options.chunker
        self._draft = Draft()

    def add(self, segments: Sequence[Segment]) -> Iterator[Draft]:
        """Add the segments of one element."""
        if self._starts_afresh(segments[0]):
            yield from self.close()
        spans = [_whole(segment) for segment in segments]
        if self._is_in_table(segments[0].table):
            del spans[0]
        elif len(spans) == 1 and self._draft.add(spans[0], self._limit):
            return
        elif self._chunker != "token" and self._has_body() and self._is_better_whole(spans):
            yield self._cut(spans[0])
        for span in spans:
            if self._draft.add(span, self._limit):
                continue
            if span.segment.is_stand_in:
                yield from self._add_stand_in(span)
            else:
                yield from self._add_row(span) if span.segment.header else self._add_in_pieces(span)

    def close(self) -> Iterator[Draft]:
        """End the draft, and repeat nothing of it in the next."""
        draft, self._draft = self._draft, Draft()
        if draft.spans and draft.spans[-1].segment.is_stand_in:
            draft = Draft(draft.spans[:-1])
        if not all(span.repeated for span in draft.spans):
            yield draft

    def _is_in_table(self, table: int) -> bool:
        """Tell whether the draft ends in an earlier page's part of this table."""
        return bool(table and self._draft.spans) and self._draft.spans[-1].segment.table == table

    def _starts_afresh(self, segment: Segment) -> bool:
        if not self._draft.spans or self._chunker == "token":
            return False
        last = self._draft.spans[-1].segment
        if self._chunker == "page":
            return segment.page_number != last.page_number
        # A heading with no text of its own stays with its first subsection.
        is_first_subsection = last.role == "heading" and len(segment.heading_path) > len(last.heading_path)
        return segment.role == "heading" and not is_first_subsection

    def _has_body(self) -> bool:
        return any(
            not s.repeated and s.segment.role not in _INTRODUCTIONS for s in reversed(self._draft.spans)
        )

    def _is_better_whole(self, spans: Sequence[Span]) -> bool:
        """Tell whether an element is too long for this draft, but not for the next."""
        alone = Draft()
        if not all(alone.add(span, self._limit - self._overlap) for span in spans):
            return False
        return len(spans) == 1 or self._draft.tokens + alone.tokens >= self._limit

    def _add_stand_in(self, header: Span) -> Iterator[Draft]:
        """It has no text of its own, so it is left out rather than cut."""
        if self._has_body():
            yield self._cut(header)
        if not self._draft.add(header, self._limit):
            yield from self.close()
            self._draft.add(header, self._limit)

    def _add_row(self, row: Span) -> Iterator[Draft]:
        """A row is cut only if no chunk could hold it. Overlap, then the header, give way to it."""
        if self._has_body():
            yield self._cut(row)
            if self._draft.add(row, self._limit):
                return
        assert row.segment.header
        header = _whole(row.segment.header, repeated=True)
        waiting = [span for span in self._draft.spans if not span.repeated]
        for before in (waiting or [header], [header], []):
            draft = Draft(before)
            if draft.add(row, self._limit):
                if before is not waiting:
                    yield from self.close()
                self._draft = draft
                return
        yield from self._add_in_pieces(row)

    def _add_in_pieces(self, span: Span) -> Iterator[Draft]:
        while True:
            head = head_that_fits(self._draft, span, self._limit, self._chunker != "token")
            if head:
                self._draft.add(head)
                if not (rest := rest_after(head, span)):
                    return
                span = rest
                yield self._cut(span)
            elif self._has_body():
                yield self._cut(span)
            elif self._draft.spans:
                yield from self.close()
            elif span.segment.strikes or span.segment.role == "code":
                # The smallest chunks have no room for a character with its marks or its indent.
                span = replace(span, segment=replace(span.segment, role="prose", strikes=()))
            else:
                raise AssertionError("max_tokens has room for any one character")

    def _cut(self, following: Span) -> Draft:
        """End the draft, and start the next with the overlap and whatever introduces `following`."""
        spans, waiting = list(self._draft.spans), list[Span]()
        if self._has_body():
            while spans[-1].segment.role in _INTRODUCTIONS and spans[-1].segment is not following.segment:
                waiting.insert(0, spans.pop())
        full = Draft(spans) if waiting else self._draft
        repeated = self._overlap_of(spans)
        header = following.segment.header
        if header and not waiting:
            rows = [span for span in repeated if span.segment.header and span.segment.table == header.table]
            repeated = [_whole(header, repeated=True), *rows]
        self._draft = Draft(repeated + waiting)
        if self._draft.tokens > self._limit:
            self._draft = Draft(waiting)
        return full

    def _overlap_of(self, spans: Sequence[Span]) -> list[Span]:
        """Return whole words of prose, or whole rows of a table."""
        kept: list[Span] = []
        room = self._overlap
        for span in reversed(spans):
            if room <= 0 or not (tail := tail_within(span, room)):
                break
            if tail.start > span.start and span.segment.role in ("row", "table_header"):
                break
            kept.append(tail)
            room -= Draft([tail]).tokens + 1  # and one for the gap
            if tail.start > span.start:
                break
        return kept[::-1]


def _whole(segment: Segment, repeated: bool = False) -> Span:
    return Span(segment, 0, len(segment.text), repeated)
