"""One run of `oatmill submit`: upload, watch the receipts, and download."""

import time
from itertools import islice
from uuid import uuid4

from oatmill.cli.outputs import Outputs
from oatmill.cli.progress import Outcome, Tally
from oatmill.cloud.admin.client import StackClient
from oatmill.cloud.storage.items import Receipt
from oatmill.errors import OatmillError, Timeout, error_from
from oatmill.library.sources import Source
from oatmill.limits import check_size

# Each look at a receipt is a request, so only so many are looked at in one round.
RECEIPTS_A_ROUND = 25
FIRST_PAUSE_SECONDS = 0.1
LONGEST_PAUSE_SECONDS = 2.0


class Submission:
    def __init__(self, client: StackClient, outputs: Outputs, tally: Tally) -> None:
        self._client = client
        self._outputs = outputs
        self._tally = tally
        self._waiting: dict[str, Source] = {}  # by upload key, the longest unseen first

    def run(self, sources: list[Source], metadata: dict[str, str], patience: float) -> None:
        # A prefix of its own, so that no earlier upload's receipt is taken for this one's.
        prefix = f"{self._client.upload_prefix}submit/{uuid4().hex}/"
        for number, source in enumerate(sources, 1):
            name = source.name.encode(errors="replace").decode()
            self._upload(source, f"{prefix}{number}/{name}", metadata)
            if number % RECEIPTS_A_ROUND == 0:
                self._collect()
        self._wait(patience)

    def _upload(self, source: Source, key: str, metadata: dict[str, str]) -> None:
        try:
            with source.fetch() as path:
                check_size(path.stat().st_size)
                self._client.upload(path, key, metadata)
        except OatmillError as error:
            self._fail(source, error)
        else:
            self._waiting[key] = source

    def _wait(self, patience: float) -> None:
        last_news = time.monotonic()
        while self._waiting:
            quiet = time.monotonic() - last_news
            if self._collect():
                last_news = time.monotonic()
            elif quiet < patience:
                time.sleep(min(FIRST_PAUSE_SECONDS + quiet / 20, LONGEST_PAUSE_SECONDS))
            else:
                break
        remedy = "The stack may yet finish it. Submit it again, with a longer --timeout."
        for source in self._waiting.values():
            self._fail(source, Timeout(f"The stack gave no result for {patience:g} seconds.", remedy))

    def _collect(self) -> bool:
        """Finish the uploads that have ended, and say whether any had."""
        before = len(self._waiting)
        for key in list(islice(self._waiting, RECEIPTS_A_ROUND)):
            source = self._waiting.pop(key)
            if receipt := self._client.final_receipt(key):
                self._finish(source, receipt)
            else:
                self._waiting[key] = source
        return len(self._waiting) < before

    def _finish(self, source: Source, receipt: Receipt) -> None:
        if receipt.error:
            self._fail(source, error_from(receipt.error.model_dump()))
            return
        try:
            self._outputs.write(source.name, self._client.files(receipt))
        except OatmillError as error:
            self._fail(source, error)
        else:
            pages, by_ocr = receipt.pages or 0, receipt.ocr_page_count or 0
            self._tally.done(source, Outcome(receipt.status, pages, by_ocr, receipt.warnings))

    def _fail(self, source: Source, error: OatmillError) -> None:
        self._outputs.write_error(source.name, error)
        self._tally.failed(source, error)
