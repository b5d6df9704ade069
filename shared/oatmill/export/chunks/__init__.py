"""Chunks for search and retrieval, each with what it takes to cite it.

`segments` turns elements into text, and the `packer` fills one `draft` after another with them, asking
`cuts` where a segment may be divided and `tokens` how large it is. `joins` then sees to those that are too
small. Only a few chunks are in memory at a time.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, takewhile

import msgspec

from oatmill.export.chunks.draft import Draft
from oatmill.export.chunks.joins import join_small
from oatmill.export.chunks.packer import Packer
from oatmill.export.chunks.segments import read_segments
from oatmill.export.interface import Contents, Files
from oatmill.export.table_parts import rejoined
from oatmill.model import Section
from oatmill.model.chunk import Chunk, LineBox
from oatmill.options import Options


def write(contents: Contents) -> Files:
    yield write_chunks(make_chunks(contents.sections(), contents.info.sha256, contents.options))


def make_chunks(sections: Iterable[Section], sha256: str, options: Options) -> Iterator[Chunk]:
    drafts = _drafts(sections, options)
    for index, draft in enumerate(join_small(drafts, options) if options.min_tokens else drafts):
        yield _chunk(draft, sha256, index, _heading_path(draft, options))


def write_chunks(chunks: Iterable[Chunk]) -> Iterator[bytes]:
    """Yield a line of JSON for each."""
    for chunk in chunks:
        line = msgspec.json.encode(chunk)
        # JSON allows these raw, but str.splitlines and some readers of JSON Lines end a line at them.
        for separator in "\x85\u2028\u2029":
            if separator.encode() in line:
                line = line.replace(separator.encode(), b"\\u%04x" % ord(separator))
        yield line + b"\n"


def _drafts(sections: Iterable[Section], options: Options) -> Iterator[Draft]:
    packer = Packer(options)
    runs = (section.elements for section in sections) if options.chunker == "page" else rejoined(sections)
    for segments in read_segments(chain.from_iterable(runs)):
        yield from packer.add(segments)
    yield from packer.close()


def _heading_path(draft: Draft, options: Options) -> list[str]:
    """Return the headings over its first text. Of sections that were joined, return those that they share."""
    new = [span.segment for span in draft.spans if not span.repeated]
    paths = [segment.heading_path for segment in new if segment.role != "heading"] or [new[-1].heading_path]
    levels = zip(*(set(paths) if options.chunker == "heading" else paths[:1]), strict=False)
    return [titles[0] for titles in takewhile(lambda titles: len(set(titles)) == 1, levels)]


def _chunk(draft: Draft, sha256: str, index: int, heading_path: list[str]) -> Chunk:
    return Chunk(
        sha256=sha256,
        index=index,
        text=draft.text,
        token_count=draft.tokens,
        heading_path=heading_path,
        pages=sorted({span.segment.page_number for span in draft.spans}),
        boxes=[
            LineBox(span.segment.page_number, *box)
            for span in draft.spans
            for start, end, box in span.segment.places
            if start < span.end and end > span.start
        ],
    )
