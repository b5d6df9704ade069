"""Oatmill: text, boxes, structure and metadata from PDF, DOCX and pictures.

Only the names in `__all__` are public. Each is imported on first use, so that workers start fast.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from oatmill.version import __version__

if TYPE_CHECKING:
    from oatmill.errors import OatmillError
    from oatmill.export.tables import Table
    from oatmill.library.document import Document
    from oatmill.library.extraction import Failure, extract, extract_many
    from oatmill.library.result import Page, Result
    from oatmill.model import Field, Metadata
    from oatmill.model.chunk import Chunk
else:
    _HOMES = {
        "Chunk": "model.chunk",
        "Document": "library.document",
        "Failure": "library.extraction",
        "Field": "model",
        "Metadata": "model",
        "OatmillError": "errors",
        "Page": "library.result",
        "Result": "library.result",
        "Table": "export.tables",
        "extract": "library.extraction",
        "extract_many": "library.extraction",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'oatmill' has no attribute {name!r}")
        return getattr(import_module(f"oatmill.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "Chunk",
    "Document",
    "Failure",
    "Field",
    "Metadata",
    "OatmillError",
    "Page",
    "Result",
    "Table",
    "__version__",
    "extract",
    "extract_many",
]
