"""A document's text, from whichever export its upload asked for."""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from tempfile import TemporaryFile

import msgspec

from oatmill.cloud.sinks.interface import Text
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.storage.items import DocumentItem
from oatmill.export.text import write_text
from oatmill.model import Section

# Between the tight boxes of two letters of a word, in heights of the taller. A space leaves more.
MAX_LETTER_GAP_HEIGHTS = 0.5
_CHUNK_BYTES = 1 << 20
_TAG = re.compile(r"<(/?)\w+>")

Lines = Iterable[bytes]


class _Box(msgspec.Struct):
    x: int
    y: int
    width: int
    height: int


class _Passage(msgspec.Struct):
    """A block of a record, or a chunk."""

    text: str
    page_number: int = 1
    box: _Box | None = None


def _items(lines: Lines) -> Iterator[bytes]:
    """The record and the document have a line for each item, between lines that open and close a list."""
    return (item for line in lines if (item := line.rstrip(b",\n")).endswith(b"}") and item != b"]}")


def _from_document(lines: Lines) -> Lines:
    return map(str.encode, write_text(map(msgspec.json.Decoder(Section).decode, _items(lines))))


def _from_passages(lines: Lines) -> Lines:
    last = None
    for passage in map(msgspec.json.Decoder(_Passage).decode, _items(lines)):
        yield ((_between(last, passage) if last else "") + passage.text).encode()
        last = passage
    yield b"\n" * bool(last)


def _between(last: _Passage, passage: _Passage) -> str:
    """Many PDFs have a run for each letter, and only the boxes tell which of them make a word."""
    if last.page_number != passage.page_number:
        return "\n\f"
    left, right = last.box, passage.box
    if not (left and right) or right.x < left.x:
        return "\n"
    if right.y > left.y + left.height or left.y > right.y + right.height:
        return "\n"
    is_spaced = last.text[-1:].isspace() or passage.text[:1].isspace()
    gap = right.x - left.x - left.width
    return "" if is_spaced or gap <= MAX_LETTER_GAP_HEIGHTS * max(left.height, right.height) else " "


def _from_tagged(lines: Lines) -> Lines:
    for line in lines:
        yield html.unescape(_TAG.sub(lambda tag: "\n" * len(tag[1]), line.decode())).encode()


# The best first. The record comes late because its runs split words and keep hidden text.
_SOURCES: dict[str, Callable[[Lines], Lines]] = {
    "text": iter,
    "document": _from_document,
    "tagged": _from_tagged,
    "markdown": iter,
    "chunks": _from_passages,
    "oats": _from_passages,
}


def has_text(document: DocumentItem) -> bool:
    return any(name in document.files for name in _SOURCES)


@contextmanager
def stored_text(document: DocumentItem, stack: Stack) -> Iterator[Text | None]:
    """Yield the text, or None if no export has it."""
    exports = document.export_keys()
    export = next((name for name in _SOURCES if name in exports), None)
    if export is None:
        yield None
        return
    with TemporaryFile() as file:
        file.writelines(
            _SOURCES[export](line for key in exports[export] for line in export_lines(key, stack))
        )
        size = file.tell()
        file.seek(0)
        yield Text(
            file, size, export, [f"s3://{stack.settings.results_bucket}/{key}" for key in exports[export]]
        )


def export_lines(key: str, stack: Stack) -> Iterator[bytes]:
    with closing(stack.s3.get_object(Bucket=stack.settings.results_bucket, Key=key)["Body"]) as body:
        yield from body.iter_lines(_CHUNK_BYTES, keepends=True)
