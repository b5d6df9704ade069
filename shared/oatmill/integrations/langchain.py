"""A document loader for LangChain."""

from collections.abc import Iterable, Iterator
from typing import Any

from oatmill.integrations.passages import Mode, OnError, Reading
from oatmill.library.sources import Given

try:
    from langchain_core.document_loaders import BaseLoader
    from langchain_core.documents import Document
except ImportError as error:
    raise ImportError('OatmillLoader needs LangChain. Install it with: pip install ".[langchain]"') from error

__all__ = ["OatmillLoader"]


class OatmillLoader(BaseLoader):
    """Load files, folders or addresses as a `Document` for each page or chunk.

    A file that cannot be read raises `OatmillError`, unless `on_error` takes its `Failure`.
    Further keywords are Oatmill's options.
    """

    def __init__(
        self,
        sources: Given | Iterable[Given],
        *,
        mode: Mode = "page",
        recursive: bool = False,
        on_error: OnError | None = None,
        jobs: int = 1,
        **options: Any,
    ) -> None:
        self._sources, self._reading = sources, Reading(mode, recursive, on_error, jobs, options)

    def lazy_load(self) -> Iterator[Document]:
        for passage in self._reading.passages(self._sources):
            yield Document(passage.text, id=passage.id, metadata=passage.metadata)
