"""A file's row, drawn from the table as it stands, so that the order of events does not matter."""

import json
from typing import Any

import msgspec

from oatmill.cloud.sinks.interface import Row
from oatmill.cloud.sinks.stored import export_lines, has_text
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.storage.items import DocumentItem
from oatmill.cloud.storage.uploads import holders
from oatmill.model import Reason

# Far more sets of options than anyone reads one file with.
MAX_READINGS = 1000

_COPIED = {
    "sha1hex",
    "tool_version",
    "text_success",
    "text_words",
    "info_success",
    "pages",
    "pdf_created",
    "document_id",
    "id",
    "revision",
}


class _Report(msgspec.Struct):
    reason: str


class _Metadata(msgspec.Struct):
    """What a row needs of the `metadata` export."""

    metadata: dict[str, Any]
    page_reports: list[_Report]


def current_row(sha1hex: str, id: str, stack: Stack) -> tuple[Row, DocumentItem] | None:
    """Return the file's row, and the reading that has its text.

    The row is that of the latest whole reading, or else of the latest. If that one was not asked for any
    export with text, an earlier one of its kind lends its own.
    """
    # The index lags. The other way is consistent, but misses what release 0.1.0 read with options.
    indexed, _ = stack.table.find("sha1hex", sha1hex, MAX_READINGS, None)
    found = {one.id: one for one in (*indexed, *stack.table.readings(id.partition("-")[0]))}
    readings = sorted((one for one in found.values() if one.revision), key=_published, reverse=True)
    if not readings:
        return None
    rivals = [one for one in readings if not _is_cut_short(one, stack)] or readings
    winner = rivals[0]
    # Two different files can be made to share a SHA-1.
    same_bytes = (one for one in readings if one.sha256 == winner.sha256)
    stored = _metadata(winner, stack)
    row = Row(
        **winner.model_dump(include=_COPIED),
        updated=_published(winner),
        metadata=stored.metadata if stored else _properties(winner),
        keys=sorted({upload.key for one in same_bytes for upload in holders(one.id, stack.table)}),
    )
    return row, next((one for one in rivals if one.sha256 == winner.sha256 and has_text(one)), winner)


def _published(document: DocumentItem) -> str:
    return document.published or document.updated


def _is_cut_short(document: DocumentItem, stack: Stack) -> bool:
    """Release 0.1.0 did not note it, so its exports must tell."""
    if document.cut_short is not None:
        return document.cut_short
    if stored := _metadata(document, stack):
        return any(report.reason in (Reason.PAGES, Reason.MAX_WORDS) for report in stored.page_reports)
    if records := document.export_keys().get("oats"):
        first, last = (_page_range(key, stack) for key in (records[0], records[-1]))
        return (first["start_page"], last["end_page"]) != (1, document.pages)
    # Nothing tells. Only an upload's own options can have cut it shorter than the other readings.
    return document.id != document.sha256


def _page_range(key: str, stack: Stack) -> Any:
    """A record's first line is all of it but its blocks."""
    return json.loads(next(export_lines(key, stack)).rstrip() + b"]}")["attributes"]


def _metadata(document: DocumentItem, stack: Stack) -> _Metadata | None:
    keys = document.export_keys().get("metadata")
    return msgspec.json.decode(b"".join(export_lines(keys[0], stack)), type=_Metadata) if keys else None


def _properties(document: DocumentItem) -> dict[str, Any] | None:
    """DynamoDB gives its whole numbers back as decimals."""
    properties: dict[str, Any] | None = json.loads(json.dumps(document.properties, default=int))
    return properties
