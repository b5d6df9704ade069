"""`oatmill serve` is killed while it works, and must afterwards stand by all that it has said."""

import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil
import requests
from botocore.config import Config
from botocore.exceptions import BotoCoreError

from oatmill.cloud.storage.receipts import read_receipt
from tests.pdfs import join_pdfs, scan_pdf, text_pdf
from tests.stack.served import Served, eventually

VICTIMS = ("everything", "server and emulator", "server", "emulator")
MAX_IN_PROGRESS = 4


class Crashes:
    """Keeps what a client has been told, over many runs of the stack in one folder."""

    def __init__(self, folder, random, *arguments):
        self.state, self.scratch = folder / "state", Path(tempfile.mkdtemp(dir=folder))
        self.random, self.arguments, self.sent = random, arguments, 0
        self.texts = {}  # of every upload that was accepted, by key
        self.waiting = set()
        self.done, self.erased = {}, {}  # receipts, by key

    def served(self):
        return Served(self.state, *self.arguments, TMPDIR=str(self.scratch))

    def crash(self, victims, seconds):
        """Kill the stack some time after it has first erased a document and kept another."""
        with self.served() as stack:
            self.check(stack)
            done, erased = len(self.done), len(self.erased)
            client = threading.Thread(target=self.work, args=(stack,))
            client.start()
            eventually(lambda: len(self.done) > done and len(self.erased) > erased)
            time.sleep(seconds)
            server = psutil.Process(stack.process.pid)
            emulator, everyone = server.children(), [server, *server.children(recursive=True)]
            chosen = {"server": [server], "emulator": emulator, "server and emulator": [server, *emulator]}
            for process in chosen.get(victims, everyone):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            client.join()
            eventually(lambda: not any(map(is_alive, everyone)))
            if victims != "everything":  # or else nobody is left to clear up before the next start
                eventually(lambda: not any(self.scratch.iterdir()))

    def finish(self, stack):
        self.check(stack)
        for key in self.waiting:
            self.done[key] = read_ended(stack, key)
        self.waiting.clear()
        self.check(stack)
        assert len(list(self.scratch.iterdir())) == 1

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
                        if len(self.done) > 2 * len(self.erased):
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
