"""A document's structure, apart from the file that it was read from."""

import os
from pathlib import Path
from typing import Self, Unpack

import msgspec

from oatmill.errors import SourceMissing
from oatmill.export.document import read_document
from oatmill.export.tables import Table, read_tables
from oatmill.model import Section
from oatmill.model.chunk import Chunk
from oatmill.options import ChunkOptions, Options, TableFormat, parse_options, with_chunk_options


class Document(msgspec.Struct, frozen=True):
    """What the `document` export holds: a section for each page that was read, with its elements."""

    sha256: str
    page_count: int
    sections: list[Section]

    def __repr__(self) -> str:
        return f"<Document {self.sha256[:12]}: {self.page_count} pages>"

    @classmethod
    def load(cls, source: str | os.PathLike[str] | bytes) -> Self:
        """Open a `.document.json` from its path or its bytes. Raises `OatmillError`."""
        try:
            data = source if isinstance(source, bytes) else Path(source).expanduser().read_bytes()
        except OSError as error:
            raise SourceMissing(f"The file cannot be read: {error.strerror}.") from None
        stored = read_document(data)
        return cls(stored.sha256, stored.page_count, stored.sections)

    @property
    def tables(self) -> list[Table]:
        return list(read_tables(self.sections))

    def text(self) -> str:
        from oatmill.export.text import write_text

        return "".join(write_text(self.sections))

    def markdown(self, *, page_markers: bool = False, table_format: TableFormat = "auto") -> str:
        from oatmill.export.markdown import write_markdown

        checked = parse_options({"table_format": table_format}).table_format
        return "".join(write_markdown(self.sections, page_markers, checked))

    def chunks(self, **options: Unpack[ChunkOptions]) -> list[Chunk]:
        from oatmill.export.chunks import make_chunks

        return list(make_chunks(self.sections, self.sha256, with_chunk_options(Options(), options)))
