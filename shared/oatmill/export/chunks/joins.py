"""Join drafts of fewer than `min_tokens` to their neighbours."""

from collections.abc import Iterable, Iterator
from itertools import dropwhile

from oatmill.export.chunks.draft import Draft, Span
from oatmill.options import Options


def join_small(drafts: Iterable[Draft], options: Options) -> Iterator[Draft]:
    """A small draft joins the next, or failing that the one before. It stays if neither has room."""
    held: list[Draft] = []  # the last two
    for draft in drafts:
        if held and held[-1].tokens < options.min_tokens and (both := _joined(held[-1], draft, options)):
            held[-1] = both
            continue
        held = _settled(held, options)
        yield from held[:-1]
        held = [*held[-1:], draft]
    yield from _settled(held, options)


def _settled(held: list[Draft], options: Options) -> list[Draft]:
    if len(held) > 1 and held[1].tokens < options.min_tokens and (both := _joined(held[0], held[1], options)):
        return [both]
    return held


def _joined(first: Draft, second: Draft, options: Options) -> Draft | None:
    """Return both as one draft, without what the second repeats of the first."""
    *spans, last = first.spans
    following, *rest = dropwhile(lambda span: span.repeated, second.spans)
    segment = following.segment
    if options.chunker == "page" and segment.page_number != last.segment.page_number:
        return None
    if segment is last.segment:
        spans.append(Span(segment, last.start, following.end))
    elif segment.header and segment.table != last.segment.table:
        spans += [last, Span(segment.header, 0, len(segment.header.text)), following]
    else:
        spans += [last, following]
    both = Draft()
    return both if all(both.add(span, options.max_tokens) for span in spans + rest) else None
