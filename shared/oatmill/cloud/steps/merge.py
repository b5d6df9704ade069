"""Assemble an attempt's parts into exports, and publish them."""

from collections.abc import Iterable
from contextlib import closing
from tempfile import TemporaryFile
from typing import Any

import msgspec

from oatmill.cloud.admin.erase import discard_parts, discard_unpublished
from oatmill.cloud.messages import MergeRequest
from oatmill.cloud.steps import claims
from oatmill.cloud.steps.announce import announce
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.storage.items import DocumentItem, Failure, timestamp
from oatmill.cloud.storage.keys import export_key
from oatmill.cloud.storage.parts import Parts
from oatmill.cloud.storage.table import MAX_INDEX_KEY_BYTES
from oatmill.engine.assembly import Assembly
from oatmill.engine.store import PageStore
from oatmill.errors import Internal, OatmillError, error_from
from oatmill.export import EXPORTS, needs_of
from oatmill.export.interface import Need
from oatmill.model import Metadata
from oatmill.model.report import PASSING_REASONS, Method, Reason
from oatmill.options import Options

# Keeps the item and the event small. The metadata export has every warning whole.
MAX_WARNINGS, MAX_TEXT_CHARS = 20, 400


class _LessThanBefore(Internal):
    """Merging again would not help, though another attempt may."""


def merge(request: MergeRequest, stack: Stack) -> DocumentItem | None:
    """End the attempt, unless it has ended or been revoked. Returns the document as it then stands."""
    id, token = request.job.id, request.job.token
    document = stack.table.document(id)
    if document and (claim := claims.holder(document, token)):
        try:
            summary, retry = _write_exports(request, document, claims.revision_of(document, claim), stack)
        except OatmillError as error:
            if error.passing and not (request.give_up or isinstance(error, _LessThanBefore)):
                raise
            failure = Failure.of(error)
            document = stack.table.change_document(id, lambda item: claims.fail(item, token, failure))
        else:
            document = stack.table.change_document(
                id, lambda item: claims.publish(item, token, summary, retry)
            )
    if document:
        announce(document, stack)
    else:
        discard_parts(request.job, stack)
    if not (document and document.correlation_id == token and document.error is None):
        discard_unpublished(id, stack)
    return document


def _write_exports(
    request: MergeRequest, document: DocumentItem, revision: str, stack: Stack
) -> tuple[dict[str, Any], bool]:
    """Return the item's new fields, and whether another attempt might read more."""
    if request.give_up:
        raise Internal("The document's pages were read, but merging them failed.")
    for result in request.results:
        if result.error:
            raise error_from(result.error.model_dump())
    parts = Parts(request.job, stack)
    plan = parts.plan()
    with closing(PageStore()) as pages:
        # The native part holds every other page as unread, which is how a lost batch shows.
        parts.load_pages("native", pages)
        for number, result in enumerate(request.results):
            if result.stored:
                parts.load_pages(number, pages)
            else:
                parts.load_any_pages(number, pages)
        if Need.SOURCE in needs_of(plan.exports):
            parts.load_source(pages)
        assembly = Assembly(plan.info, pages, Options(**plan.options)).prepare(plan.exports)
        reports = assembly.metadata.page_reports
        retry = any(page.method is Method.UNREAD and page.reason in PASSING_REASONS for page in reports)
        if retry and document.status == "done":
            raise _LessThanBefore(
                "Reading the document again left pages unread, so its earlier result stays."
            )
        files = dict.fromkeys(plan.exports, 0)
        for export in plan.exports:
            for suffix, pieces in assembly.files(export):
                _put(export_key(request.job.id, revision, suffix), pieces, EXPORTS[export].media_type, stack)
                files[export] += 1
        written = {export: count for export, count in files.items() if count}
        properties = None if "metadata" in written else _properties(assembly.metadata)
        stored = {"files": written, "properties": properties, "published": timestamp()}
        return _summary(assembly.metadata) | stored, retry


def _put(key: str, pieces: Iterable[bytes], media_type: str, stack: Stack) -> None:
    with TemporaryFile() as file:
        file.writelines(pieces)
        file.seek(0)
        stack.s3.put_object(Bucket=stack.settings.results_bucket, Key=key, Body=file, ContentType=media_type)


def _summary(metadata: Metadata) -> dict[str, Any]:
    indexable = 0 < len((metadata.document_id or "").encode()) <= MAX_INDEX_KEY_BYTES
    return {
        "status": metadata.status,
        "tool_version": metadata.tool_version,
        "pages": metadata.pages,
        "ocr_page_count": len(metadata.ocr_pages),
        "text_success": metadata.text_success,
        "text_words": metadata.text_words,
        "info_success": metadata.info_success,
        "pdf_created": metadata.pdf_created,
        "document_id": metadata.document_id if indexable else None,
        "cut_short": any(page.reason in (Reason.PAGES, Reason.MAX_WORDS) for page in metadata.page_reports),
        "is_multicolumn": metadata.is_multicolumn,
        "warnings": [_shortened(warning) for warning in metadata.warnings[:MAX_WARNINGS]],
    }


def _properties(metadata: Metadata) -> dict[str, Any]:
    properties = msgspec.structs.asdict(metadata.metadata)
    return {
        name: _shortened(value) if isinstance(value, str) else value for name, value in properties.items()
    }


def _shortened(text: str) -> str:
    """The middle goes, since a long list of pages comes before the cause."""
    half = MAX_TEXT_CHARS // 2
    return text if len(text) <= MAX_TEXT_CHARS else f"{text[:half]}…{text[-half:]}"
