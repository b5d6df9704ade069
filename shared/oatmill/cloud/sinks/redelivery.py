"""The sinks as their operator sees them, with the operator's own credentials."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from oatmill.cloud.admin.client import StackClient, StackError
from oatmill.cloud.admin.queues import BATCH_MESSAGES, Queues
from oatmill.cloud.sinks import parse_sink, parse_sinks
from oatmill.cloud.sinks.interface import Sink
from oatmill.cloud.sinks.parcels import Repeat
from oatmill.cloud.sinks.signing import stack_secret
from oatmill.cloud.storage.items import DocumentItem
from oatmill.cloud.storage.keys import MAX_KEY_BYTES
from oatmill.cloud.storage.table import StateTable
from oatmill.errors import InvalidOption


class Redelivery:
    def __init__(self, client: StackClient) -> None:
        """Raises `InvalidOption` if the secret is no list."""
        self._outputs = client.outputs
        if "Sinks" not in self._outputs:
            raise StackError("The stack is of a release without sinks. Deploy it again.")
        self._table = StateTable(client.session.resource("dynamodb").Table(self._outputs["Table"]))
        self.queues = Queues(client)
        secret = client.session.client("secretsmanager").get_secret_value(SecretId=self._outputs["Sinks"])
        self.sinks, self.faults = parse_sinks(secret.get("SecretString", ""))

    def signing_secret(self) -> str:
        return stack_secret(self._table.dynamo)

    def matching(self, wanted: str) -> list[Sink]:
        """Return the sinks that have this name, kind, label or address."""
        with suppress(InvalidOption):
            if sink := self.sinks.get(parse_sink(wanted).name):
                return [sink]
        return [
            sink for name, sink in self.sinks.items() if wanted in (name, name.partition("-")[0], sink.label)
        ]

    def find(self, subject: str, sinks: list[str]) -> Repeat | None:
        """Return the request for a document's id or an upload's key, or None if nothing has it."""
        if not 0 < len(subject.encode(errors="replace")) <= MAX_KEY_BYTES:
            return None
        upload = self._table.upload(subject)
        if upload and upload.error:
            return Repeat(sinks=sinks, key=subject)
        document = self._table.document((upload and upload.id) or subject)
        return Repeat(sinks=sinks, id=document.id) if document else None

    def everything(self, sinks: list[str]) -> Iterator[Repeat]:
        """Yield a request for each document that has ended, and each upload that was refused."""
        for status in ("done", "partial", "failed", "refused"):
            for item in self._table.oldest_first(status, ""):
                is_document = isinstance(item, DocumentItem)
                yield Repeat(sinks=sinks, **item.model_dump(include={"id" if is_document else "key"}))

    def queue(self, repeats: Iterable[Repeat]) -> int:
        count, bodies = 0, (repeat.model_dump_json() for repeat in repeats)
        while batch := list(islice(bodies, BATCH_MESSAGES)):
            self.queues.send("Deliveries", batch)
            count += len(batch)
        return count

    def revive_dead_letters(self) -> int:
        """Move them back to the queue. They are all that is left of an erasure that a sink has missed."""
        return self.queues.move("DeliveryDeadLetters", "Deliveries")
