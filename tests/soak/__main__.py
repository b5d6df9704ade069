"""`make soak`: mixed uploads on a local stack of its own, and then `kill -9` of `oatmill serve`.

During the uploads, workers are killed at random, each sink is down for a while, OCR is held to two
calls, and documents are erased or read again. Two waits are shortened, so that it ends in minutes: a
message that a killed worker held comes back after 45 seconds, and a retry falls due as soon as the
stack is idle.
"""

import argparse
import sys
import time
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import psutil
import requests

from oatmill.cloud.admin.operations import Operations
from oatmill.cloud.messages import SweepRequest
from oatmill.cloud.storage.receipts import read_receipt
from oatmill.cloud.storage.table import StateTable
from oatmill.local import leftovers
from oatmill.local.sinks import set_sinks
from oatmill.local.stack import passing_stack
from tests.sinks import Receiver
from tests.soak.crashes import VICTIMS, Crashes
from tests.soak.mix import mix
from tests.soak.sinks import running_sinks
from tests.stack.served import listen_for_events

VISIBILITY_SECONDS = 45
MAX_SECONDS = 1800
MAX_QUEUED = 40
UPLOADS_A_KILL = 12
UPLOADS_A_CHANGE = 10
OCR_CALLS = 2
QUEUES = ("Queue", "DeadLetters", "OcrQueue", "Deliveries")
TOKEN = "soak"


class Soak:
    def __init__(self, stack, sinks, random):
        set_sinks(stack, sinks.addresses)
        stack.set_token(TOKEN)
        self.sinks, self.erased, self.reread, self.most_batches = sinks, {}, set(), 0
        self.stack, self.random, self.outputs = stack, random, stack.client.outputs
        self.s3, self.sqs = stack.session.client("s3"), stack.session.client("sqs")
        self.table = StateTable(stack.session.resource("dynamodb").Table(self.outputs["Table"]))
        self.heard = listen_for_events(stack.session)
        self.deadline = time.monotonic() + MAX_SECONDS
        self.kills, self.hit = Counter(), set()
        visibility = {"VisibilityTimeout": str(VISIBILITY_SECONDS)}
        for queue in QUEUES:
            self.sqs.set_queue_attributes(QueueUrl=self.outputs[queue], Attributes=visibility)

    def send(self, uploads):
        bodies, keys = Counter(one.body for one in uploads), Counter(one.key for one in uploads)
        unchanged = []
        for number, upload in enumerate(uploads, 1):
            self.s3.put_object(Bucket=self.outputs["UploadBucket"], Key=upload.key, Body=upload.body)
            if self.random.random() < 1 / UPLOADS_A_KILL:
                self.kill_a_worker()
            if upload.text and bodies[upload.body] == keys[upload.key] == 1:
                unchanged.append(upload.key)
            if number % UPLOADS_A_CHANGE == 0:
                self.change_a_document(unchanged)
            self.sinks.follow_outages(number / len(uploads))
            self.wait(lambda: self.length("Queue") < MAX_QUEUED)
            if number % 100 == 0:
                print(f"{number} sent, {self.kills.total()} workers killed", flush=True)

    def change_a_document(self, keys):
        """Erase the newest that is done, whose deliveries may still wait, or have it read again."""
        for key in reversed(keys):
            if (receipt := self.receipt(key)) and receipt.status == "done" and not receipt.pending:
                keys.remove(key)
                if len(self.erased) > len(self.reread):
                    Operations(self.stack.client).reprocess(SweepRequest(ids=[receipt.id]))
                    self.reread.add(receipt.id)
                else:
                    url = f"{self.stack.gateway}/documents/{receipt.id}"
                    requests.delete(url, headers={"Authorization": f"Bearer {TOKEN}"}).raise_for_status()
                    self.erased[key] = receipt.id
                return

    def receipt(self, key):
        return read_receipt(self.s3, self.outputs["ResultsBucket"], key)

    def kill_a_worker(self):
        """A function's process, or a reader of its. Only what the emulator started is a candidate."""
        emulator = psutil.Process(self.stack.process.pid)
        with suppress(psutil.Error, IndexError):
            everyone = emulator.children(recursive=True)
            everyone = [process for process in everyone if leftovers.__name__ not in process.cmdline()]
            busy = [process for process in everyone if process.status() == psutil.STATUS_RUNNING]
            victim, before = self.random.choice(busy or everyone), self.claimed()
            kind = "function" if victim.ppid() == emulator.pid else "reader"
            victim.kill()
            self.kills[kind] += 1
            self.hit |= before | self.claimed()

    def settle(self):
        while self.wait(lambda: not (any(map(self.length, QUEUES)) or self.running())):
            waiting = list(self.table.due_documents(sys.maxsize))
            for id in waiting:
                self.table.change_document(id, lambda item: item.model_copy(update={"due": 0}))
            if not Operations(self.stack.client).reprocess(SweepRequest()).chores:
                return

    def wait(self, is_over):
        while time.monotonic() < self.deadline:
            self.most_batches = max(self.most_batches, self.length("OcrQueue"))
            if is_over():
                return True
            time.sleep(0.3)
        return False

    def claimed(self):
        return set(self.table.claimed(sys.maxsize))

    def length(self, queue):
        names = [f"ApproximateNumberOfMessages{kind}" for kind in ("", "NotVisible", "Delayed")]
        counts = self.sqs.get_queue_attributes(QueueUrl=self.outputs[queue], AttributeNames=names)
        return sum(map(int, counts["Attributes"].values()))

    def running(self):
        workflows = self.stack.session.client("stepfunctions")
        return workflows.list_executions(stateMachineArn=self.outputs["Workflow"], statusFilter="RUNNING")[
            "executions"
        ]

    def verdict(self, upload):
        receipt = self.receipt(upload.key)
        if upload.key in self.erased:
            return "RETURNED" if receipt or self.table.document(self.erased[upload.key]) else "erased"
        if not (upload.text or upload.error):
            return "WRONG" if receipt else "ignored"
        if receipt is None:
            return "LOST"
        if receipt.pending:
            return "STUCK"
        if upload.error:
            return (
                f"failed: {upload.error}" if receipt.error and receipt.error.code == upload.error else "WRONG"
            )
        if receipt.status != "done":
            return "PARTIAL" if receipt.status == "partial" else "WRONG"
        text = self.s3.get_object(Bucket=self.outputs["ResultsBucket"], Key=receipt.exports["text"][0])
        return "done" if upload.text in text["Body"].read().decode() else "WRONG"

    def report(self, uploads):
        """Prints the counts, and returns whether all is well."""
        newest = {upload.key: upload for upload in uploads}
        verdicts = {key: self.verdict(upload) for key, upload in newest.items()}
        attempts, results = Counter(), defaultdict(set)
        for event in self.heard():
            attempts[event["id"]] = max(attempts[event["id"]], event["attempt"])
            if event["status"] == "done":
                results[event["id"]].add(event["revision"])
        twice = {id for id, count in attempts.items() if count > 1}
        faults = {
            "lost": list(verdicts.values()).count("LOST"),
            "stuck": list(verdicts.values()).count("STUCK") + len(self.claimed()),
            "wrong": list(verdicts.values()).count("WRONG"),
            "partial": list(verdicts.values()).count("PARTIAL"),
            "erased, but back": list(verdicts.values()).count("RETURNED"),
            "read again without a kill or a request": len(twice - self.hit - self.reread),
            "with a result too many or few": sum(
                len(revisions) != 1 + (id in self.reread) for id, revisions in results.items()
            ),
            "deliveries given up": self.length("DeliveryDeadLetters"),
        }
        receipts = {key: receipt for key in newest if (receipt := self.receipt(key))}
        amiss = self.sinks.faults(self.table, receipts, self.erased.values(), self.reread)
        faults |= {name: len(found) for name, found in amiss.items()}
        show("Uploads", Counter(upload.kind for upload in uploads))
        show("Workers killed", self.kills)
        show("Keys", Counter(verdicts.values()))
        show("Documents", Counter("read again" if id in twice else "read once" for id in attempts))
        show("Changes", {"erased": len(self.erased), "read again on request": len(self.reread)})
        print(f"\nUp to {self.most_batches} batches at a time waited for {OCR_CALLS} calls of OCR.")
        show("Faults", faults)
        for name, found in amiss.items():
            for example in list(found)[:3]:
                print(name, example)
        for key in [key for key, verdict in verdicts.items() if verdict.isupper()][:10]:
            print(verdicts[key], repr(key[:60]), self.receipt(key))
        return not any(faults.values())


def show(title, counts):
    print(f"\n{title}: {sum(counts.values())}")
    for name, count in sorted(counts.items()):
        print(f"{count:>6}  {name}")


def soak_uploads(count, random):
    uploads = mix(count, random)
    throttled = dict.fromkeys(("OcrQueueConcurrency", "OcrReservedConcurrency"), str(OCR_CALLS))
    with running_sinks() as sinks, passing_stack(throttled) as stack:
        soak = Soak(stack, sinks, random)
        soak.send(uploads)
        soak.settle()
        return soak.report(uploads)


def soak_crashes(count, random):
    """Raises at the first fault."""
    with TemporaryDirectory(prefix="oatmill-soak-") as folder, Receiver() as receiver:
        crashes = Crashes(Path(folder), random, receiver)
        for victims in islice(cycle(VICTIMS), count):
            crashes.crash(victims, seconds=random.uniform(0, 4))
            print(f"Killed {victims}, with {len(crashes.waiting)} uploads in progress", flush=True)
        crashes.finish()
        show(f"Uploads over {count} kills", {"done": len(crashes.done), "erased": len(crashes.erased)})


def main():
    parser = argparse.ArgumentParser(prog="make soak ARGS=...", description=__doc__)
    parser.add_argument("--uploads", type=int, default=500)
    parser.add_argument("--kills", type=int, default=10)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    random, started = Random(arguments.seed), time.monotonic()
    is_well = not arguments.uploads or soak_uploads(arguments.uploads, random)
    if arguments.kills:
        soak_crashes(arguments.kills, random)
    print(f"\n{'Passed' if is_well else 'FAILED'} in {time.monotonic() - started:.0f} s.")
    sys.exit(not is_well)


main()
