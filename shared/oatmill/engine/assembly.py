"""Hand a store of pages to the exports page by page, so that a long document is never in memory whole."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import IO, TYPE_CHECKING, Any, Self

import msgspec

from oatmill.engine.store import PageStore
from oatmill.engine.summary import chosen_pages, summarize
from oatmill.engine.workers.pool import WorkerPool
from oatmill.export import EXPORTS, needs_of
from oatmill.export.interface import Need
from oatmill.formats import FORMATS
from oatmill.limits import MAX_PICTURED_PAGES
from oatmill.model import DocumentInfo, Element, Field, Metadata, PageSummary, Section
from oatmill.options import Options

if TYPE_CHECKING:
    from oatmill.layout.document.finish import Finisher

File = tuple[str, Iterable[bytes]]

# Finishing takes two passes. A longer document's pages are decoded anew for the second.
MAX_PAGES_IN_MEMORY = 200

_decode_elements = msgspec.msgpack.Decoder(list[Element]).decode
_decode_fields = msgspec.msgpack.Decoder(list[Field]).decode


class Assembly:
    """The `Contents` that the exports write from."""

    def __init__(self, info: DocumentInfo, pages: PageStore, options: Options) -> None:
        self.info, self.options, self._store = info, options, pages
        self.pages: Sequence[PageSummary] = chosen_pages(info, pages.summaries, options)
        self._finisher: Finisher | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Assembly, (self.info, self._store, self.options.model_copy(update={"password": None}))

    def prepare(self, exports: Iterable[str], pool: WorkerPool | None = None) -> Self:
        """Do what the exports still need of a worker. That may add warnings, so it precedes all writing."""
        if Need.TEXT_LAYER in needs_of(exports):
            from oatmill.engine.searchable import make_searchable

            numbers = [page.report.page_number for page in self.pages if page.ocr_engine]
            self._store.searchable = make_searchable(
                self.info, self._store, numbers, self.options.password, pool or WorkerPool()
            )
        return self

    @cached_property
    def metadata(self) -> Metadata:
        return summarize(self.info, self.pages, self.options)

    def close(self) -> None:
        self._store.close()

    def files(self, export: str) -> Iterator[File]:
        """Yield the suffix and content of each file of an export. Consume one before taking the next."""
        return EXPORTS[export].files(self)

    def sections(self, *, word_boxes: bool = False) -> Iterator[Section]:
        """Yield each chosen page with its finished elements."""
        drafts: Iterable[Section] = self._drafts(word_boxes)
        if self._finisher is None:
            from oatmill.layout.document.finish import Finisher

            is_short = len(self.pages) <= MAX_PAGES_IN_MEMORY
            drafts = list(drafts) if is_short else drafts
            first_pass = drafts if is_short else self._drafts(word_boxes)
            is_laid_out = FORMATS[self.info.kind].is_laid_out
            self._finisher = Finisher(first_pass, self.info.outline, self.options, is_laid_out)
        return self._finisher.finish(drafts)

    def fields(self, page_number: int) -> list[Field]:
        packed = self._store.get(page_number).fields if page_number in self._store.summaries else b""
        return _decode_fields(packed) if packed else []

    def blocks(self, page_number: int) -> bytes:
        return self._store.get(page_number).record if page_number in self._store.summaries else b""

    def image(self, page_number: int) -> bytes:
        # A batch does not know how long its document is, and keeps its pictures anyway.
        is_shown = self.info.page_count <= MAX_PICTURED_PAGES and page_number in self._store.summaries
        return self._store.get(page_number).image if is_shown else b""

    def source(self) -> IO[bytes]:
        assert self._store.source, "the export's needs name the source"
        self._store.source.seek(0)
        return self._store.source

    def searchable(self) -> IO[bytes] | None:
        if self._store.searchable:
            self._store.searchable.seek(0)
        return self._store.searchable

    def _drafts(self, word_boxes: bool) -> Iterator[Section]:
        for page in self.pages:
            number, elements = page.report.page_number, []
            if number in self._store.summaries and (packed := self._store.get(number)).elements:
                elements = _decode_elements(packed.elements)
                if packed.has_word_boxes and not word_boxes:
                    _drop_word_boxes(elements)
            yield Section(number, elements, page.width, page.height)


def _drop_word_boxes(elements: list[Element]) -> None:
    """Make an export the same whether or not another one asked for words."""
    for element in elements:
        for cell in element.cells:
            cell.box = None
        for line in (*element.lines, *(line for cell in element.cells for line in cell.lines)):
            line.words = ()
