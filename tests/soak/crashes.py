"""`oatmill serve` is killed while it works, and must afterwards stand by all that it has said."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import requests
from botocore.config import Config
from botocore.exceptions import BotoCoreError

from oatmill.cloud.storage.receipts import read_receipt
from tests.pdfs import join_pdfs, scan_pdf, text_pdf
from tests.stack.served import Served, eventually

VICTIMS = ("everything", "server and emulator", "everything", "server", "emulator")
MAX_IN_PROGRESS = 4


class Crashes:
    """Keeps what a client has been told, over many runs of the stack in one folder.

    Its webhook is down until the last run, so every delivery has to outlast the kills.
    """

    def __init__(self, folder, random, receiver):
        receiver.down()
        self.state, self.scratch = folder / "state", folder / "tmp"
        self.scratch.mkdir()
        self.random, self.receiver, self.sent = random, receiver, 0
        self.texts = {}  # of every upload that was accepted, by key
        self.waiting = set()
        self.done, self.erased = {}, {}  # receipts, by key

    def served(self):
        """Only the first run is told of the sink."""
        arguments = () if self.sent else ("--sink", self.receiver.address)
        return Served(self.state, *arguments, TMPDIR=str(self.scratch))

    def crash(self, victims, seconds=0):
        """Kill a part of the stack. Returns the run that has ended."""

        def kill(stack, everyone):
            server, emulator = everyone[0], stack.emulator
            chosen = {"server": [server], "emulator": [emulator], "server and emulator": [server, emulator]}
            for process in chosen.get(victims, everyone):
                with suppress(psutil.NoSuchProcess):
                    process.kill()

        stack = self._interrupt(kill, seconds)
        if victims != "everything":  # or else nobody is left to clear up before the next start
            eventually(lambda: not any(self.scratch.iterdir()))
        return stack

    def refuse_writes(self):
        """As a full disk does, which only root could arrange."""
        return self._interrupt(lambda stack, _: stack.emulator.rlimit(psutil.RLIMIT_FSIZE, (4096, 4096)), 0)

    def _interrupt(self, fault, seconds):
        """The fault comes some time after this run has erased a document and finished another."""
        with self.served() as stack, ThreadPoolExecutor() as threads:
            self.check(stack)
            done, erased = len(self.done), len(self.erased)
            client = threads.submit(self.work, stack)
            try:
                eventually(lambda: client.done() or (len(self.done) > done and len(self.erased) > erased))
                time.sleep(seconds)
            finally:
                server = psutil.Process(stack.process.pid)
                everyone = [server, *server.children(recursive=True)]
                fault(stack, everyone)
            client.result()
            eventually(lambda: not any(map(is_alive, everyone)))
        return stack

    def finish(self):
        """Run the stack until all has ended and been delivered. Returns that run."""
        self.receiver.up()
        with self.served() as stack:
            self.check(stack)
            self.done |= {key: read_ended(stack, key) for key in self.waiting}
            self.check(stack)
            erased = {receipt.id for receipt in self.erased.values()}
            eventually(lambda: self.told("upload.ended", "key") >= self.done.keys())
            eventually(lambda: self.told("document.erased", "id") >= erased)
        assert not any(self.scratch.iterdir())
        return stack

    def told(self, type, field):
        return {message["data"][field] for message in self.receiver.messages() if message["type"] == type}

    def work(self, stack):
        s3 = stack.session.client("s3", config=Config(retries={"total_max_attempts": 1}))
        with suppress(BotoCoreError, requests.RequestException):
            while True:
                if len(self.waiting) < MAX_IN_PROGRESS:
                    self.upload(s3, stack.outputs["UploadBucket"])
                for key in sorted(self.waiting):
                    receipt = read_receipt(s3, stack.outputs["ResultsBucket"], key)
                    if receipt and not receipt.pending:
                        assert receipt.status == "done", receipt
                        self.waiting.remove(key)
                        if len(self.done) > len(self.erased):
                            # If no answer comes, it may be erased or not.
                            stack.call("DELETE", f"/documents/{receipt.id}").raise_for_status()
                            self.erased[key] = receipt
                        else:
                            self.done[key] = receipt
                time.sleep(0.05)

    def upload(self, s3, bucket):
        self.sent += 1
        key, text = f"crashes/{self.sent}.pdf", f"Sack number {self.sent}"
        body = text_pdf([[text]])
        if self.random.random() < 0.2:
            body = join_pdfs(body, scan_pdf(["Barley and oats"]))
        s3.put_object(Bucket=bucket, Key=key, Body=body)
        self.texts[key] = text
        self.waiting.add(key)

    def check(self, stack):
        for key, receipt in self.done.items():
            document = stack.call("GET", f"/documents/{receipt.id}").json()["data"]
            assert (document["status"], document["revision"]) == ("done", receipt.revision), key
            assert stack.receipt(key)["revision"] == receipt.revision, key
            assert self.texts[key] in stack.read(receipt.exports["text"][0]).decode(), key
        results = stack.outputs["ResultsBucket"]
        for key, receipt in self.erased.items():
            assert stack.call("GET", f"/documents/{receipt.id}").status_code == 404, key
            assert not read_receipt(stack.s3, results, key), key
            assert not stack.s3.list_objects_v2(Bucket=results, Prefix=f"documents/{receipt.id}")["KeyCount"]


def read_ended(stack, key):
    stack.receipt(key)
    return read_receipt(stack.s3, stack.outputs["ResultsBucket"], key)


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
