"""What `extract` returns."""

import weakref
from collections.abc import Callable, Collection
from functools import cached_property
from typing import Any, TypeVar, Unpack

import msgspec

from oatmill.engine.assembly import Assembly
from oatmill.errors import InvalidOption, system_faults_named
from oatmill.export import EXPORTS, needs_of
from oatmill.export.document import without_blanks
from oatmill.export.fields import all_fields
from oatmill.export.tables import Table, read_tables
from oatmill.library.document import Document
from oatmill.library.names import source_name
from oatmill.model import Element, Field, Metadata, Method, Reason
from oatmill.model.chunk import Chunk
from oatmill.options import ChunkOptions, with_chunk_options

T = TypeVar("T")


class Page(msgspec.Struct, frozen=True):
    number: int
    width: float  # as displayed, in points
    height: float
    method: Method
    reason: Reason
    confidence: float | None
    elements: list[Element]

    @property
    def text(self) -> str:
        return "\n\n".join(element.text for element in self.elements if element.text)


class Result:
    """One document, read. Its content waits in a temporary file if it is long.

    It can be pickled, with all of its content and without its password.
    """

    def __init__(self, source: str, assembly: Assembly, exports: Collection[str]) -> None:
        self.source = source
        self._assembly, self._exports = assembly, exports
        weakref.finalize(self, assembly.close)

    def __reduce__(self) -> tuple[Any, ...]:
        return Result, (self.source, self._assembly, self._exports)

    def __repr__(self) -> str:
        return f"<Result {self.source!r}: {self.status}, {self._assembly.info.page_count} pages>"

    @property
    def status(self) -> str:
        """`done`, or `partial` if something could not be read; `warnings` then says what and why."""
        return self._assembly.metadata.status

    @property
    def warnings(self) -> list[str]:
        return self._assembly.metadata.warnings

    @property
    def metadata(self) -> Metadata:
        self._require("metadata")
        return self._assembly.metadata

    @cached_property
    def pages(self) -> list[Page]:
        """Return the pages that the options chose."""
        self._require("text")
        reports = self._assembly.metadata.page_reports
        found = ((section, reports[section.page_number - 1]) for section in self._assembly.sections())
        return [
            Page(s.page_number, s.width, s.height, r.method, r.reason, r.confidence, s.elements)
            for s, r in found
        ]

    @cached_property
    def fields(self) -> list[Field]:
        """Return the labels with their values and check boxes, if `exports` named `fields`."""
        self._require("fields")
        return list(all_fields(self._assembly))

    @cached_property
    def tables(self) -> list[Table]:
        """Return the tables in reading order. One that runs over pages is one."""
        self._require("csv")
        return list(read_tables(self._assembly.sections()))

    def records(self) -> list[dict[str, Any]]:
        """Return the OATS record; several if it has more than `max_blocks` blocks."""
        return [msgspec.json.decode(data) for data in self.export("oats").values()]

    def text(self) -> str:
        return self._write("text")

    def markdown(self) -> str:
        return self._write("markdown")

    def document(self) -> Document:
        """Return the structure, as the `document` export holds it."""
        self._require("document")
        info = self._assembly.info
        return Document(info.sha256, info.page_count, list(without_blanks(self._assembly.sections())))

    def chunks(self, **options: Unpack[ChunkOptions]) -> list[Chunk]:
        """Options that are not given here are those that the document was read with."""
        from oatmill.export.chunks import make_chunks

        self._require("chunks")
        chosen = with_chunk_options(self._assembly.options, options)
        return list(make_chunks(self._assembly.sections(), self._assembly.info.sha256, chosen))

    def to(self, selector: Callable[["Result"], T]) -> T:
        """Return the caller's own row for this document."""
        return selector(self)

    def to_dict(self) -> dict[str, Any]:
        """Return a row of plain values, fit for JSON or a data frame."""
        return {
            "source": self.source,
            "name": source_name(self.source),
            "status": self.status,
            "warnings": list(self.warnings),
            "text": self.text(),
            "metadata": msgspec.to_builtins(self.metadata),
        }

    @system_faults_named()
    def export(self, name: str) -> dict[str, bytes]:
        """Return the files that the command line writes for an export, by suffix."""
        self._require(name)
        return {suffix: b"".join(pieces) for suffix, pieces in self._assembly.files(name)}

    def _write(self, export: str) -> str:
        return b"".join(self.export(export).values()).decode()

    def _require(self, export: str) -> None:
        if export not in EXPORTS or EXPORTS[export].needs not in needs_of(self._exports):
            raise InvalidOption(
                f"The document was not read for the export {export!r}.",
                "Name it in the 'exports' argument of extract.",
            )
