"""From a store of pages to the exports, streaming, so that a long document is never in memory whole."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

import msgspec

from oatmill.engine.needs import MAX_PICTURED_PAGES
from oatmill.engine.store import PageStore
from oatmill.engine.summary import chosen_pages, summarize
from oatmill.export.record import write_records
from oatmill.model import DocumentInfo, Element, Metadata, Section
from oatmill.options import SUFFIXES, Options

if TYPE_CHECKING:
    from oatmill.layout.document.finish import Finisher

File = tuple[str, Iterator[bytes]]

# Finishing takes two passes. A longer document's pages are decoded anew for the second.
MAX_PAGES_IN_MEMORY = 200

_decode_elements = msgspec.msgpack.Decoder(list[Element]).decode


class Assembly:
    def __init__(self, info: DocumentInfo, pages: PageStore, options: Options) -> None:
        self.info, self.options, self._store = info, options, pages
        self.pages = chosen_pages(info, pages.heads, options)
        self._finisher: Finisher | None = None

    @cached_property
    def metadata(self) -> Metadata:
        return summarize(self.info, self.pages, self.options)

    def close(self) -> None:
        self._store.close()

    def sections(self) -> Iterator[Section]:
        """Each chosen page with its finished elements."""
        drafts: Iterable[Section] = self._drafts()
        if self._finisher is None:
            from oatmill.layout.document.finish import Finisher

            is_short = len(self.pages) <= MAX_PAGES_IN_MEMORY
            drafts = list(drafts) if is_short else drafts
            self._finisher = Finisher(drafts if is_short else self._drafts(), self.info, self.options)
        return self._finisher.finish(drafts)

    def files(self, export: str) -> Iterator[File]:
        """The suffix and content of each file of an export. Consume one before taking the next."""
        suffix = SUFFIXES[export]
        if export == "oats":
            for number, pieces in enumerate(
                write_records(self.pages, self._record, self.options.max_blocks), 1
            ):
                yield (suffix if number == 1 else f".oats.{number}.json"), pieces
        elif export == "metadata":
            yield suffix, iter([msgspec.json.format(msgspec.json.encode(self.metadata)), b"\n"])
        elif export == "thumbnail":
            if self.info.thumbnail:
                yield suffix, iter([self.info.thumbnail])
        elif export == "document":
            from oatmill.export.document import write_document

            yield suffix, write_document(self.sections(), self.info.sha256, self.info.page_count)
        elif export == "chunks":
            from oatmill.export.chunks import make_chunks, write_chunks

            yield suffix, write_chunks(make_chunks(self.sections(), self.info.sha256, self.options))
        elif export == "html":
            from oatmill.export.html.wireframe import write_wireframe

            yield suffix, write_wireframe(self.metadata, self.sections(), self._record, self._image)
        else:
            yield suffix, map(str.encode, self.write(export))

    def write(self, export: str) -> Iterable[str]:
        """An export that is made from the elements, piece by piece."""
        if export == "markdown":
            from oatmill.export.markdown import write_markdown

            return write_markdown(self.sections(), self.options.page_markers)
        if export == "tagged":
            from oatmill.export.tagged import write_tagged

            return write_tagged(self.sections())
        from oatmill.export.text import write_text

        return write_text(self.sections())

    def _record(self, number: int) -> bytes:
        return self._store.get(number).record if number in self._store.heads else b""

    def _image(self, number: int) -> bytes:
        # A batch does not know how long its document is, and keeps its pictures anyway.
        is_shown = self.info.page_count <= MAX_PICTURED_PAGES and number in self._store.heads
        return self._store.get(number).image if is_shown else b""

    def _drafts(self) -> Iterator[Section]:
        for page in self.pages:
            number = page.report.page_number
            data = self._store.get(number).elements if number in self._store.heads else b""
            yield Section(number, _decode_elements(data) if data else [], page.width, page.height)
