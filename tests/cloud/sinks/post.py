"""The delivery queue on moto, with EventBridge's and Lambda's parts played by hand."""

import io
import json
import time
from dataclasses import replace
from itertools import count

from oatmill.cloud.sinks import delivery
from oatmill.cloud.sinks.interface import Row, Text

ROW = Row(
    sha1hex="5" * 40,
    updated="2026-01-05T09:30:00.000000Z",
    tool_version="oatmill 1",
    text_success=True,
    text_words=3,
    info_success=True,
    pages=1,
    pdf_created="2020-02-03T04:05:06+01:00",
    document_id="uuid:1",
    metadata={"title": "Harvest"},
    id="7" * 64,
    revision="r-1",
    keys=["a.pdf", 'b "{c}", \\d.pdf'],
)


def row(**changes):
    return replace(ROW, **changes)


def text(content):
    data = content.encode() if isinstance(content, str) else content
    return Text(io.BytesIO(data), len(data), "text", ["s3://results/document.txt"])


class Post:
    def __init__(self, world):
        self.world, self.url = world, world.stack.settings.delivery_queue_url
        self.secrets = world.session.client("secretsmanager")
        self.secrets.create_secret(Name="sinks", SecretString="[]")
        world.stack.settings.sinks_secret = "sinks"
        self._forwarded, self._numbers = 0, count()

    def use(self, *addresses):
        self.write_secret(json.dumps([getattr(one, "address", one) for one in addresses]))

    def write_secret(self, text):
        self.secrets.put_secret_value(SecretId="sinks", SecretString=text)
        self.world.stack.secrets.clear_cache()

    def record(self, body, handle="handle"):
        return {
            "messageId": f"message-{next(self._numbers)}",
            "receiptHandle": handle,
            "body": body,
            "attributes": {"ApproximateReceiveCount": "1"},
        }

    def events(self):
        """The events that the stack has sent since this was last asked."""
        sent, self._forwarded = self.world._sent[self._forwarded :], len(self.world._sent)
        envelope = {"source": "oatmill", "time": "2026-01-05T09:30:00Z"}
        return [
            self.record(
                json.dumps(
                    {**envelope, "detail-type": one["DetailType"], "detail": json.loads(one["Detail"])}
                )
            )
            for one in sent
        ]

    def queued(self):
        """Take all that the queue holds."""
        sqs, records = self.world.sqs, []
        while messages := sqs.receive_message(QueueUrl=self.url, MaxNumberOfMessages=10).get("Messages"):
            for message in messages:
                sqs.delete_message(QueueUrl=self.url, ReceiptHandle=message["ReceiptHandle"])
                records.append(self.record(message["Body"]))
        return records

    def take(self, records, seconds=120):
        """Run the function on them, and return those that must come again."""
        failed = delivery.deliver(records, time.monotonic() + seconds, self.world.stack)
        return [record for record in records if record["messageId"] in failed]

    def parcels(self):
        """Fan the new events out, and return their parcels unsent."""
        assert self.take(self.events()) == []
        return self.queued()

    def send(self, parcels=None):
        """Deliver these, or all that is new, once every sink has rested."""
        delivery.resting_until.clear()
        assert self.take(self.parcels() if parcels is None else parcels) == []
