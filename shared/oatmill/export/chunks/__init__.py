"""Chunks for search and retrieval, each with what it takes to cite it.

`segments` turns elements into text, and the `packer` fills one `draft` after another with them, asking
`cuts` where a segment may be divided and `tokens` how large it is. Only one chunk is in memory at a time.
"""

from collections.abc import Iterable, Iterator

import msgspec

from oatmill.export.chunks.draft import Draft
from oatmill.export.chunks.packer import Packer
from oatmill.export.chunks.segments import read_segments
from oatmill.export.interface import Contents, Files
from oatmill.model import Section
from oatmill.model.chunk import Chunk, LineBox
from oatmill.options import Options


def write(contents: Contents) -> Files:
    yield write_chunks(make_chunks(contents.sections(), contents.info.sha256, contents.options))


def make_chunks(sections: Iterable[Section], sha256: str, options: Options) -> Iterator[Chunk]:
    for index, draft in enumerate(_drafts(sections, options)):
        yield _chunk(draft, sha256, index)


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
    for segments in read_segments(sections):
        yield from packer.add(segments)
    yield from packer.close()


def _chunk(draft: Draft, sha256: str, index: int) -> Chunk:
    new = [span.segment for span in draft.spans if not span.repeated]
    subject = next((segment for segment in new if segment.role != "heading"), new[-1])
    return Chunk(
        sha256=sha256,
        index=index,
        text=draft.text,
        token_count=draft.tokens,
        heading_path=list(subject.heading_path),
        pages=sorted({span.segment.page_number for span in draft.spans}),
        boxes=[
            LineBox(span.segment.page_number, *box)
            for span in draft.spans
            for start, end, box in span.segment.places
            if start < span.end and end > span.start
        ],
    )
