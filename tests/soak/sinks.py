"""The three sinks of a soak: their outages, and whether they end complete and current."""

from contextlib import ExitStack, contextmanager

from oatmill.cloud.storage.uploads import holders
from tests.sinks import Kafka, Postgres, Receiver, postgres_programs

# When each is down, in shares of the uploads sent. For a while two are, and the last is until the end.
OUTAGES = {"webhook": (0.1, 0.35), "PostgreSQL": (0.3, 0.6), "Kafka": (0.75, 1)}


@contextmanager
def running_sinks():
    if not postgres_programs():
        raise SystemExit("The soak needs PostgreSQL's server. Run scripts/need-test-tools.sh.")
    with ExitStack() as stack:
        kinds = {"webhook": Receiver, "PostgreSQL": Postgres, "Kafka": Kafka}
        yield Sinks({name: stack.enter_context(kind()) for name, kind in kinds.items()})


class Sinks:
    def __init__(self, servers):
        self.servers, self.down = servers, set()
        self.addresses = [server.address for server in servers.values()]

    def follow_outages(self, share):
        due = {name for name, (start, end) in OUTAGES.items() if start <= share < end}
        for name in due ^ self.down:
            print(f"{name} is {'down' if name in due else 'up'}", flush=True)
            (self.servers[name].down if name in due else self.servers[name].up)()
        self.down = due

    def faults(self, table, receipts, erased, reread):
        """Return what each sink lacks or has too much of. `erased` and `reread` are ids of documents."""
        documents = [document for status in ("done", "partial") for document in all_documents(table, status)]
        keys = {one.id: sorted(upload.key for upload in holders(one.id, table)) for one in documents}
        rows = {(one.sha1hex, one.id, one.revision, tuple(keys[one.id])) for one in documents}
        faults = {}
        for name in ("PostgreSQL", "Kafka"):
            found = self.servers[name].rows().items()
            found = {(sha1hex, row["id"], row["revision"], tuple(row["keys"])) for sha1hex, row in found}
            faults[f"{name}: rows missing or out of date"] = rows - found
            faults[f"{name}: rows that should be gone"] = found - rows
        return faults | self._webhook_faults(receipts, erased, [one for one in documents if one.id in reread])

    def _webhook_faults(self, receipts, erased, reread):
        messages = self.servers["webhook"].messages()

        def heard(type, *fields):
            return {tuple(map(one["data"].get, fields)) for one in messages if one["type"] == type}

        ended = {(key, receipt.etag, receipt.status) for key, receipt in receipts.items()}
        revisions = {(document.id, document.revision) for document in reread}
        return {
            "webhook: uploads not told": ended - heard("upload.ended", "key", "etag", "status"),
            "webhook: erasures not told": {(id,) for id in erased} - heard("document.erased", "id"),
            "webhook: new readings not told": revisions - heard("document.reprocessed", "id", "revision"),
        }


def all_documents(table, status):
    documents, cursor = table.find("status", status, 1000, None)
    while cursor:
        more, cursor = table.find("status", status, 1000, cursor)
        documents += more
    return documents
