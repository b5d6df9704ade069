"""Documents as pages or chunks of Markdown, each with what a citation needs."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, get_args
from uuid import NAMESPACE_URL, uuid5

import msgspec

from oatmill.errors import InvalidOption, error_from
from oatmill.library.document import Document
from oatmill.library.extraction import Failure, extract_many
from oatmill.library.names import source_name
from oatmill.library.result import Result
from oatmill.library.sources import Given
from oatmill.model import Reason
from oatmill.options import parse_options, suggest

Mode = Literal["page", "chunk"]
OnError = Callable[[Failure], object]
# Vector stores take only these.
Metadata = dict[str, str | int]


class Passage(NamedTuple):
    id: str  # the same whenever the same bytes are loaded from the same place
    text: str
    metadata: Metadata


@dataclass(frozen=True)
class Reading:
    """How to load. Bad settings are refused when it is made, long before the first file is read."""

    mode: Mode
    recursive: bool
    on_error: OnError | None
    jobs: int
    options: dict[str, Any] = field(repr=False)  # may hold a password

    def __post_init__(self) -> None:
        if self.mode not in get_args(Mode):
            raise InvalidOption(
                f"Bad value {self.mode!r} for 'mode'.", suggest(str(self.mode), get_args(Mode))
            )
        parse_options(self.options)

    def passages(self, sources: Given | Iterable[Given]) -> Iterator[Passage]:
        results = extract_many(
            sources,
            recursive=self.recursive,
            on_error=self.on_error or _raise,
            exports=("markdown", "chunks", "metadata"),
            jobs=self.jobs,
            **self.options,
        )
        for result in results:
            for warning in result.warnings:
                logging.getLogger("oatmill").warning("%s: %s", result.source, warning)
            parts = _chunks(result) if self.mode == "chunk" else _pages(result, self.options)
            for index, (text, pages, more) in enumerate(parts):
                id = uuid5(NAMESPACE_URL, f"{result.source} {result.metadata.sha256} {self.mode} {index}")
                yield Passage(str(id), text, _citation(result, pages) | more)


def _pages(result: Result, options: dict[str, Any]) -> Iterator[tuple[str, list[int], Metadata]]:
    document, table_format = result.document(), parse_options(options).table_format
    for section in document.sections:
        page = Document(document.sha256, document.page_count, [section])
        if text := page.markdown(table_format=table_format).strip():
            yield text, [section.page_number], {}


def _chunks(result: Result) -> Iterator[tuple[str, list[int], Metadata]]:
    for chunk in result.chunks():
        boxes = msgspec.json.encode(chunk.boxes).decode()
        yield (
            chunk.text,
            chunk.pages,
            {"chunk_index": chunk.index, "heading_path": " > ".join(chunk.heading_path), "boxes": boxes},
        )


def _citation(result: Result, pages: list[int]) -> Metadata:
    facts, first, last = result.metadata, pages[0], pages[-1]
    place = f", p. {first}" if first == last else f", pp. {first}-{last}"
    has_pages = facts.page_reports[0].reason is not Reason.DOCX
    return {
        "source": result.source,
        "file_name": source_name(result.source),
        "citation": source_name(result.source) + place * has_pages,
        "page_number": first,
        "last_page_number": last,
        "total_pages": facts.pages,
        "sha256": facts.sha256,
        "status": result.status,
        "warnings": "\n".join(result.warnings),
    }


def _raise(failure: Failure) -> None:
    raise error_from({**vars(failure), "message": f"{failure.source}: {failure.message}"})
