"""`make soak`: mixed uploads on a local stack of its own, whose workers are killed at random.

Two waits are shortened, so that it ends in minutes: a message that a killed worker held comes back
after 45 seconds instead of 18 minutes, and a retry falls due as soon as the stack is idle.
"""

import argparse
import sys
import time
from collections import Counter, defaultdict
from contextlib import suppress
from random import Random

import psutil

from oatmill.cloud.admin.operations import Operations
from oatmill.cloud.messages import SweepRequest
from oatmill.cloud.storage.receipts import read_receipt
from oatmill.cloud.storage.table import StateTable
from oatmill.local.stack import passing_stack
from tests.soak.mix import mix
from tests.stack.served import listen_for_events

VISIBILITY_SECONDS = 45
MAX_SECONDS = 1800
MAX_QUEUED = 40
UPLOADS_A_KILL = 12


class Soak:
    def __init__(self, stack, random):
        self.stack, self.random, self.outputs = stack, random, stack.client.outputs
        self.s3, self.sqs = stack.session.client("s3"), stack.session.client("sqs")
        self.table = StateTable(stack.session.resource("dynamodb").Table(self.outputs["Table"]))
        self.heard = listen_for_events(stack.session)
        self.deadline = time.monotonic() + MAX_SECONDS
        self.kills, self.hit = Counter(), set()
        visibility = {"VisibilityTimeout": str(VISIBILITY_SECONDS)}
        self.sqs.set_queue_attributes(QueueUrl=self.outputs["Queue"], Attributes=visibility)

    def send(self, uploads):
        for number, upload in enumerate(uploads, 1):
            self.s3.put_object(Bucket=self.outputs["UploadBucket"], Key=upload.key, Body=upload.body)
            if self.random.random() < 1 / UPLOADS_A_KILL:
                self.kill_a_worker()
            self.wait(lambda: self.length("Queue") < MAX_QUEUED)
            if number % 100 == 0:
                print(f"{number} sent, {self.kills.total()} workers killed", flush=True)

    def kill_a_worker(self):
        """A function's process, or a reader of its. Only what the emulator started is a candidate."""
        emulator = psutil.Process(self.stack.process.pid)
        with suppress(psutil.Error, IndexError):
            everyone = emulator.children(recursive=True)
            busy = [process for process in everyone if process.status() == psutil.STATUS_RUNNING]
            victim, before = self.random.choice(busy or everyone), self.claimed()
            kind = "function" if victim.ppid() == emulator.pid else "reader"
            victim.kill()
            self.kills[kind] += 1
            self.hit |= before | self.claimed()

    def settle(self):
        while self.wait(lambda: not (self.length("Queue") or self.length("DeadLetters") or self.running())):
            waiting = list(self.table.due_documents(sys.maxsize))
            for id in waiting:
                self.table.change_document(id, lambda item: item.model_copy(update={"due": 0}))
            if not Operations(self.stack.client).reprocess(SweepRequest()).chores:
                return

    def wait(self, is_over):
        while time.monotonic() < self.deadline:
            if is_over():
                return True
            time.sleep(0.3)
        return False

    def claimed(self):
        return set(self.table.claimed(sys.maxsize))

    def length(self, queue):
        names = ["ApproximateNumberOfMessages", "ApproximateNumberOfMessagesNotVisible"]
        counts = self.sqs.get_queue_attributes(QueueUrl=self.outputs[queue], AttributeNames=names)
        return sum(map(int, counts["Attributes"].values()))

    def running(self):
        workflows = self.stack.session.client("stepfunctions")
        return workflows.list_executions(stateMachineArn=self.outputs["Workflow"], statusFilter="RUNNING")[
            "executions"
        ]

    def verdict(self, upload):
        receipt = read_receipt(self.s3, self.outputs["ResultsBucket"], upload.key)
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
            return "WRONG"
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
            "read again though no worker was killed meanwhile": len(twice - self.hit),
            "with more than one result": sum(len(revisions) > 1 for revisions in results.values()),
        }
        show("Uploads", Counter(upload.kind for upload in uploads))
        show("Workers killed", self.kills)
        show("Keys", Counter(verdicts.values()))
        show("Documents", Counter("read again" if id in twice else "read once" for id in attempts))
        show("Faults", faults)
        for key in [key for key, verdict in verdicts.items() if verdict.isupper()][:10]:
            print(verdicts[key], repr(key[:60]), read_receipt(self.s3, self.outputs["ResultsBucket"], key))
        return not any(faults.values())


def show(title, counts):
    print(f"\n{title}: {sum(counts.values())}")
    for name, count in sorted(counts.items()):
        print(f"{count:>6}  {name}")


def main():
    parser = argparse.ArgumentParser(prog="make soak ARGS=...", description=__doc__)
    parser.add_argument("--uploads", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    random, started = Random(arguments.seed), time.monotonic()
    uploads = mix(arguments.uploads, random)
    with passing_stack() as stack:
        soak = Soak(stack, random)
        soak.send(uploads)
        soak.settle()
        is_well = soak.report(uploads)
    print(f"\n{'Passed' if is_well else 'FAILED'} in {time.monotonic() - started:.0f} s.")
    sys.exit(not is_well)


main()
