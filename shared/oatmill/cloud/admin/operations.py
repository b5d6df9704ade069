"""A stack as its operator sees it, with the operator's own credentials."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any, get_args

from botocore.config import Config

from oatmill.cloud.admin.client import StackClient, StackError
from oatmill.cloud.messages import Notice, SweepReport, SweepRequest
from oatmill.cloud.storage.items import Status
from oatmill.cloud.storage.keys import MAX_KEY_BYTES
from oatmill.cloud.storage.table import StateTable

# The reasons are counted over this many of the newest failures.
FAILURES_READ = 1000
_SQS_BATCH = 10
_SEND_TRIES = 5
# Longer than the function runs. A second call would only repeat the first.
_PATIENT = Config(read_timeout=330, retries={"total_max_attempts": 1})


class Operations:
    def __init__(self, client: StackClient) -> None:
        self._session, self._outputs = client.session, client.outputs
        self._table = StateTable(self._session.resource("dynamodb").Table(self._outputs["Table"]))
        self._sqs = self._session.client("sqs")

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
            "queued": self._length("Queue"),
            "dead_letters": self._length("DeadLetters"),
            "reasons": dict(Counter(failure["code"] for failure in failed).most_common()),
            "failures": failed,
        }

    def describe(self, subject: str) -> dict[str, Any] | None:
        """Return a document by its id or by a key that holds it, or the upload if it has no document."""
        if len(subject.encode(errors="replace")) > MAX_KEY_BYTES:
            return None
        upload = self._table.upload(subject)
        document = self._table.document((upload and upload.id) or subject)
        if document is None:
            return upload.model_dump(exclude_none=True) if upload else None
        holders = map(self._table.upload, self._table.linked_keys(document.id))
        return {
            **document.model_dump(exclude={"claim", "trigger", "files"}, exclude_none=True),
            **({"stage": document.claim.stage} if document.claim else {}),
            "keys": sorted(holder.key for holder in holders if holder and holder.id == document.id),
            "exports": document.export_keys(),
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
        for page in lister.paginate(Bucket=bucket, Prefix=prefix, **start):
            notices = [
                Notice(bucket=bucket, key=item["Key"], etag=item["ETag"].strip('"'), exact=True)
                for item in page.get("Contents", [])
                if item["Size"] or not item["Key"].endswith("/")
            ]
            for first in range(0, len(notices), _SQS_BATCH):
                batch = notices[first : first + _SQS_BATCH]
                if not dry_run:
                    self._send(batch)
                yield from (notice.key for notice in batch)

    def _send(self, notices: list[Notice]) -> None:
        """SQS may refuse some of a batch and still answer 200."""
        left = {str(number): json.dumps(notice.as_event()) for number, notice in enumerate(notices)}
        for _ in range(_SEND_TRIES):
            refused = self._sqs.send_message_batch(
                QueueUrl=self._outputs["Queue"],
                Entries=[{"Id": id, "MessageBody": body} for id, body in left.items()],
            ).get("Failed", [])
            if not (left := {entry["Id"]: left[entry["Id"]] for entry in refused}):
                return
        raise StackError(f"The queue refused messages: {refused[0]['Code']}. Try again later.")

    def _length(self, queue: str) -> int:
        counts = self._sqs.get_queue_attributes(
            QueueUrl=self._outputs[queue],
            AttributeNames=["ApproximateNumberOfMessages", "ApproximateNumberOfMessagesNotVisible"],
        )
        return sum(map(int, counts["Attributes"].values()))
