"""A stack as its operator sees it, with the operator's own credentials."""

import json
import re
import time
from collections import Counter
from collections.abc import Iterator
from typing import Any, get_args

from botocore.config import Config

from oatmill.cloud.admin.client import StackClient, StackError
from oatmill.cloud.admin.queues import BATCH_MESSAGES, Queues
from oatmill.cloud.admin.search import find_uploads
from oatmill.cloud.admin.unseen import notice_if_unseen
from oatmill.cloud.messages import Notice, SweepReport, SweepRequest
from oatmill.cloud.settings import StackSettings
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.storage.items import DocumentItem, Status, UploadItem
from oatmill.cloud.storage.keys import ID_PATTERN, MAX_KEY_BYTES
from oatmill.cloud.storage.lists import Search
from oatmill.cloud.storage.uploads import holders

# The reasons are counted over this many of the newest failures.
FAILURES_READ = 1000
MATCHES_READ = 100
# Longer than the function runs. A second call would only repeat the first.
_PATIENT = Config(read_timeout=330, retries={"total_max_attempts": 1})


class Operations:
    def __init__(self, client: StackClient) -> None:
        self._session, self._outputs = client.session, client.outputs
        settings = StackSettings(
            stack_name=client.name,
            results_bucket=self._outputs["ResultsBucket"],
            table_name=self._outputs["Table"],
            upload_bucket=self._outputs["UploadBucket"],
            upload_prefix=client.upload_prefix,
            queue_url=self._outputs["Queue"],
            delivery_queue_url=self._outputs.get("Deliveries", ""),  # a stack of release 0.1.0 has none
        )
        self._stack = Stack(settings, self._session)
        self._table, self._queues = self._stack.table, Queues(client)

    def overview(self) -> dict[str, Any]:
        """Counts, and the newest failures."""
        documents, _ = self._table.find("status", "failed", FAILURES_READ, None)
        ended = [(document.updated, document.id, document.error) for document in documents]
        ended += [(upload.updated, upload.key, upload.error) for upload in self._table.refused(FAILURES_READ)]
        failed = [{"updated": at, "subject": name, **why.model_dump()} for at, name, why in ended if why]
        failed = sorted(failed, key=lambda failure: failure["updated"], reverse=True)[:FAILURES_READ]
        return {
            "documents": {status: self._table.count(status) for status in get_args(Status)},
            "refused_uploads": self._table.count("refused"),
            "queued": self._queues.length("Queue"),
            "dead_letters": self._queues.length("DeadLetters"),
            "ocr_batches": self._queues.length("OcrQueue"),
            "deliveries": self._queues.length("Deliveries"),
            "dead_deliveries": self._queues.length("DeliveryDeadLetters"),
            "reasons": dict(Counter(failure["code"] for failure in failed).most_common()),
            "failures": failed,
        }

    def describe(self, subject: str) -> dict[str, Any] | None:
        """Return a document by its id, SHA-256, key or file name, or the upload if it has no document.

        Of several, the newest is described, and `others` names the rest.
        """
        subject = subject.encode(errors="replace").decode()
        subject = subject.removeprefix(f"s3://{self._outputs['UploadBucket']}/")
        if not subject or len(subject.encode()) > MAX_KEY_BYTES:
            return None
        notice_if_unseen(subject, int(time.time()), self._stack)
        if not (matches := self._matches(subject)):
            return None
        first, *rest = matches
        others = [other.id if isinstance(other, DocumentItem) else other.key for other in rest]
        return self._view(first) | ({"others": others} if others else {})

    def _matches(self, subject: str) -> list[DocumentItem | UploadItem]:
        table = self._table
        if upload := table.upload(subject):
            return [(table.document(upload.id) if upload.id else None) or upload]
        if re.fullmatch(ID_PATTERN, id := subject.strip().lower()):
            readings = table.readings(id.partition("-")[0])
            if found := [document for document in readings if id in (document.id, document.sha256)]:
                return [*sorted(found, key=lambda one: (one.id == id, one.updated), reverse=True)]
        page, _ = find_uploads(Search(filename=subject), MATCHES_READ, None, table)
        return list({one.upload.id or one.upload.key: one.document or one.upload for one in page}.values())

    def _view(self, item: DocumentItem | UploadItem) -> dict[str, Any]:
        if isinstance(item, UploadItem):
            fields = item.model_dump(exclude={"entries", "announced", "given_name"}, exclude_none=True)
            return {"status": "queued", **fields, "filename": item.filename}
        claim = item.claim
        return {
            **item.model_dump(exclude={"claim", "trigger", "files", "properties"}, exclude_none=True),
            **({"stage": claim.stage, "pages_done": sum(claim.pages_done.values())} if claim else {}),
            "keys": sorted(holder.key for holder in holders(item.id, self._table)),
            "exports": item.export_keys(),
        }

    def keys_of(self, id: str) -> Iterator[str]:
        """Yield the keys that hold a document, or once did."""
        return self._table.linked_keys(id)

    def reprocess(self, request: SweepRequest) -> SweepReport:
        """Only the function knows the stack's build, and so what is stale."""
        reply = self._session.client("lambda", config=_PATIENT).invoke(
            FunctionName=self._outputs["ReprocessFunction"], Payload=request.model_dump_json()
        )
        if "FunctionError" in reply:
            raise StackError(f"The reprocess function failed. See the log group {self._outputs['Logs']}.")
        return SweepReport.model_validate_json(reply["Payload"].read())

    def backfill(self, prefix: str, start_after: str, dry_run: bool) -> Iterator[str]:
        """Queue the upload bucket's objects under a prefix, in order, yielding each key once it is queued."""
        bucket, lister = (
            self._outputs["UploadBucket"],
            self._session.client("s3").get_paginator("list_objects_v2"),
        )
        start: dict[str, Any] = {"StartAfter": start_after} if start_after else {}
        for page in lister.paginate(
            Bucket=bucket, Prefix=prefix or self._stack.settings.upload_prefix, **start
        ):
            notices = [
                Notice(bucket=bucket, key=item["Key"], etag=item["ETag"].strip('"'), exact=True)
                for item in page.get("Contents", [])
                if item["Size"] or not item["Key"].endswith("/")
            ]
            for first in range(0, len(notices), BATCH_MESSAGES):
                batch = notices[first : first + BATCH_MESSAGES]
                if not dry_run:
                    self._queues.send("Queue", [json.dumps(notice.as_event()) for notice in batch])
                yield from (notice.key for notice in batch)
