"""A reader for LlamaIndex."""

from collections.abc import Iterable, Iterator
from typing import Any

from oatmill.integrations.passages import Mode, OnError, Reading
from oatmill.library.sources import Given

try:
    from llama_index.core.readers.base import BaseReader
    from llama_index.core.schema import Document
except ImportError as error:
    raise ImportError(
        'OatmillReader needs LlamaIndex. Install it with: pip install ".[llama-index]"'
    ) from error

__all__ = ["OatmillReader"]

# LlamaIndex puts metadata before the text that it embeds or prompts with, and counts it against a node's
# size.
_EMBEDDED, _PROMPTED = {"heading_path"}, {"heading_path", "citation"}


class OatmillReader(BaseReader):
    """Read files, folders or addresses as a `Document` for each page or chunk.

    A file that cannot be read raises `OatmillError`, unless `on_error` takes its `Failure`.
    Further keywords are Oatmill's options. It also serves as a `file_extractor` of `SimpleDirectoryReader`.
    """

    def __init__(
        self,
        *,
        mode: Mode = "page",
        recursive: bool = False,
        on_error: OnError | None = None,
        jobs: int = 1,
        **options: Any,
    ) -> None:
        self._reading = Reading(mode, recursive, on_error, jobs, options)

    def lazy_load_data(
        self, sources: Given | Iterable[Given], extra_info: dict[str, Any] | None = None
    ) -> Iterator[Document]:
        for id, text, ours in self._reading.passages(sources):
            metadata = {**ours, "page_label": str(ours["page_number"])}
            yield Document(
                id_=id,
                text=text,
                metadata=metadata | (extra_info or {}),
                excluded_embed_metadata_keys=sorted(metadata.keys() - _EMBEDDED),
                excluded_llm_metadata_keys=sorted(metadata.keys() - _PROMPTED),
            )
