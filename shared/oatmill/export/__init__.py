"""The registry of exports. The library, command line, API, web page and stack all learn of them here."""

import re
from collections.abc import Iterable
from functools import reduce
from operator import or_

from oatmill.errors import InvalidOption
from oatmill.export.interface import Export, Need
from oatmill.options import suggest

JSON, JSON_LINES = "application/json", "application/x-ndjson"
_TEXT, _MARKDOWN, _HTML = (f"text/{kind}; charset=utf-8" for kind in ("plain", "markdown", "html"))
_CSV = "text/csv; charset=utf-8"
_CITABLE = Need.ELEMENTS | Need.HASHES
_FACTS = Need.HASHES | Need.PROPERTIES
_ANALYSED = _CITABLE | Need.WORD_BOXES | Need.FIELDS
_LAYERED = Need.SOURCE | Need.TEXT_LAYER
_VIEWABLE = Need.BLOCKS | Need.ELEMENTS | Need.FIELDS | Need.PAGE_IMAGES | _FACTS

EXPORTS = {
    export.name: export
    for export in (
        Export("oats", ".oats.json", JSON, Need.BLOCKS, "oatmill.export.record", ("json",), True),
        Export("text", ".txt", _TEXT, Need.ELEMENTS, "oatmill.export.text", ("txt",)),
        Export("markdown", ".md", _MARKDOWN, Need.ELEMENTS, "oatmill.export.markdown", ("md",)),
        Export("tagged", ".tagged.txt", _TEXT, Need.ELEMENTS, "oatmill.export.tagged"),
        Export("document", ".document.json", JSON, _CITABLE, "oatmill.export.document"),
        Export("chunks", ".chunks.jsonl", JSON_LINES, _CITABLE, "oatmill.export.chunks"),
        Export("fields", ".fields.json", JSON, Need.FIELDS | Need.HASHES, "oatmill.export.fields"),
        Export("csv", ".table.1.csv", _CSV, Need.ELEMENTS, "oatmill.export.tables", (), True),
        Export("textract", ".textract.json", JSON, _ANALYSED, "oatmill.export.textract"),
        Export("metadata", ".metadata.json", JSON, _FACTS | Need.COLUMNS, "oatmill.export.metadata"),
        Export("html", ".html", _HTML, _VIEWABLE, "oatmill.export.html.wireframe"),
        Export("thumbnail", ".jpg", "image/jpeg", Need.THUMBNAIL, "oatmill.export.thumbnail", ("jpg",)),
        Export("searchable", ".searchable.pdf", "application/pdf", _LAYERED, "oatmill.export.searchable"),
    )
}


def parse_exports(given: str | Iterable[str]) -> tuple[str, ...]:
    """Return export names as people type them in their standard order. Raises `InvalidOption`."""
    text = given if isinstance(given, str) else ",".join(given)
    aliases = {alias: name for name, export in EXPORTS.items() for alias in export.aliases}
    names = [aliases.get(name, name) for name in re.findall(r"[^,;\s'\"]+", text.lower())]
    for name in names or [""]:
        if name not in EXPORTS:
            raise InvalidOption(f"Unknown export {name!r}.", suggest(name, EXPORTS))
    return tuple(name for name in EXPORTS if name in names)


def needs_of(names: Iterable[str]) -> Need:
    return reduce(or_, (EXPORTS[name].needs for name in names), Need(0))
