"""Receipts. Each is drawn from the table alone, so anyone may refresh one at any time."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from botocore.exceptions import ClientError

from oatmill.cloud.metadata import tags_in
from oatmill.cloud.storage import objects
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.storage.items import DocumentItem, Receipt, UploadItem
from oatmill.cloud.storage.keys import MAX_KEY_BYTES, receipt_key
from oatmill.cloud.storage.table import StateTable
from oatmill.errors import SourceMissing

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client

_LOST_RACE = ("PreconditionFailed", "ConditionalRequestConflict", "NoSuchKey")


def read_receipt(s3: "S3Client", bucket: str, upload_key: str) -> Receipt | None:
    body, _ = _fetch(s3, bucket, upload_key)
    return Receipt.model_validate_json(body) if body else None


def current_receipt(upload_key: str, stack: Stack) -> Receipt | None:
    """Return a key's receipt as it stands. A key that is expected has one as soon as its file is sent."""
    if len(upload_key.encode()) > MAX_KEY_BYTES:
        return None
    receipt = _draw(upload_key, stack.table)
    if receipt and receipt.pending and receipt.id is None:
        with suppress(SourceMissing):  # the file is there, and its refusal is on the way
            stored = objects.head(stack.settings.upload_bucket, upload_key, stack)
            return receipt.model_copy(update={"tags": tags_in(stored.metadata)}) if stored else None
    return receipt


def refresh_receipt(upload_key: str, stack: Stack) -> None:
    """Bring a key's receipt up to date, or delete it if the key's document was erased.

    The loop ends only on seeing that the stored receipt agrees with the table, so a slow writer
    cannot leave an old state behind.
    """
    bucket = stack.settings.results_bucket
    while True:
        stored, etag = _fetch(stack.s3, bucket, upload_key)
        receipt = _draw(upload_key, stack.table)
        body = receipt.model_dump_json(indent=2).encode() + b"\n" if receipt else None
        if body == stored:
            return
        if body is None:
            stack.s3.delete_object(Bucket=bucket, Key=receipt_key(upload_key))
            continue
        unchanged: dict[str, Any] = {"IfMatch": etag} if etag else {"IfNoneMatch": "*"}
        try:
            stack.s3.put_object(
                Bucket=bucket,
                Key=receipt_key(upload_key),
                Body=body,
                ContentType="application/json",
                **unchanged,
            )
        except ClientError as error:
            if error.response["Error"]["Code"] not in _LOST_RACE:
                raise


def _fetch(s3: "S3Client", bucket: str, upload_key: str) -> tuple[bytes | None, str | None]:
    try:
        reply = s3.get_object(Bucket=bucket, Key=receipt_key(upload_key))
    except s3.exceptions.NoSuchKey:
        return None, None
    return reply["Body"].read(), reply["ETag"]


def _draw(upload_key: str, table: StateTable) -> Receipt | None:
    upload = table.upload(upload_key)
    return draw_receipt(upload, table.document(upload.id) if upload.id else None) if upload else None


def draw_receipt(upload: UploadItem, document: DocumentItem | None) -> Receipt:
    source: dict[str, Any] = upload.model_dump(include={"version", "etag", "id", "tags"})
    source |= {"source": f"s3://{upload.bucket}/{upload.key}", "filename": upload.filename}
    if upload.error:
        return Receipt(status="failed", error=upload.error, **source)
    if document is None:
        return Receipt(status="processing", pending=True, pages_done=0, **source)
    claim = document.open_claim()
    return Receipt(
        status=document.status,
        pending=claim is not None,
        revision=document.revision,
        pages=(claim and claim.pages) or document.pages,
        pages_done=min(sum(claim.pages_done.values()), claim.pages or 0) if claim else None,
        ocr_page_count=document.ocr_page_count,
        warnings=document.warnings,
        exports=document.export_keys(),
        error=document.error if document.status == "failed" else None,
        **source,
    )
