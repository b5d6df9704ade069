"""An estimate of what 1,000 pages cost on AWS, in documents of 10 pages with the default exports.

The workflow's steps run here on moto. Their CPU time is measured on one core, less the time inside
moto, and their requests are counted. The rest is assumed, and named below. docs/deploying.md has the method.
"""

import io
import json
import math
import os
import time
from collections import Counter
from contextlib import contextmanager
from unittest.mock import patch

from moto import mock_aws
from moto.core.models import botocore_stubber
from PIL import Image

from oatmill.cloud.messages import BatchRequest, MergeRequest
from oatmill.cloud.steps.merge import merge
from oatmill.cloud.steps.recognize import recognize
from oatmill.cloud.telemetry import logger, metrics
from oatmill.engine.workers import pool
from oatmill.local.deploy import load_template
from tests.benchmarks.api import ENVIRONMENT, PAGES, native_pdf
from tests.benchmarks.measure import descendants_cpu, one_core, row
from tests.cloud.world import World
from tests.corpus.scoring import DATA
from tests.pdfs import image_pdf, join_pdfs

TEXTRACT = 1.50  # dollars for 1,000 pages of DetectDocumentText
# Dollars each, on demand in us-east-1, without the free tier.
PRICES = {
    "Lambda GB-second": 0.0000166667,
    "Lambda disk GB-second": 0.0000000309,
    "Lambda call": 0.20e-6,
    "state transition": 25e-6,
    "S3 write": 5e-6,
    "S3 read": 0.4e-6,
    "DynamoDB write unit": 0.625e-6,
    "DynamoDB read unit": 0.125e-6,
    "SQS request": 0.40e-6,
    "event": 1e-6,
    "log KB": 0.50 / 2**20,
}
# Lambda bills the wait for each request too.
WAIT_SECONDS = {"s3": 0.030, "dynamodb": 0.008, "stepfunctions": 0.050, "events": 0.030}
LOG_KB_A_CALL = 2
FORM_DPI = 90


def rows():
    scans = sorted(DATA.glob("scans/*.pdf"))
    scanned = join_pdfs(*(path.read_bytes() for path in scans[:: len(scans) // PAGES][:PAGES]))
    forms = join_pdfs(
        *(image_pdf(Image.open(path), dpi=FORM_DPI) for path in sorted(DATA.glob("forms/*.png"))[:PAGES])
    )
    for kind, pdf, options, share, rounds in (
        ("native pages", native_pdf(), "", 60, 5),
        ("scanned pages", scanned, "", 12, 1),
        ("scanned pages, with PP-OCR alone", scanned, "ocr_engine=ppocr", None, 1),
        ("noisy forms, with Tesseract and then PP-OCR", forms, "", None, 1),
    ):
        use, cpu = measure(pdf, rounds, options)
        dollars = {name: count * PRICES[name] * 1000 / PAGES for name, count in use.items()}
        total = sum(dollars.values())
        largest = ", ".join(f"{name}s {cost / total:.0%}" for name, cost in Counter(dollars).most_common(3))
        yield row(
            f"Estimated cost of 1,000 {kind}",
            total,
            "${:.4f}",
            at_most=share and TEXTRACT / share,
            peers=f"1/{TEXTRACT / total:.0f} of Textract's ${TEXTRACT:.2f}; {cpu:.2f} s of CPU a document; {largest}",
        )


def measure(pdf, rounds, options):
    """What one document uses of each priced thing on warm functions, and its CPU seconds."""
    with (
        patch.dict(os.environ, ENVIRONMENT),
        patch.object(logger.registered_handler, "stream", io.StringIO()),
        mock_aws(),
        one_core(),
    ):
        pool.dismiss()
        world = World()
        world.stack.settings.default_exports = load_template()["Parameters"]["DefaultExports"]["Default"]
        world.stack.settings.default_options = options
        meter = Meter(world)
        world.process("warm-up", native_pdf() + b"\n")
        results = [meter.run(f"inbox/{number}.pdf", pdf + b"%%%d\n" % number) for number in range(rounds)]
        pool.dismiss()
    return min(results, key=lambda result: result[1])


class Meter:
    def __init__(self, world):
        self.world, self.template = world, load_template()
        self.use, self.items, self.waited = Counter(), {}, 0.0
        world.before_call = self.count_request
        world.session.events.register("before-call.dynamodb.PutItem", self.count_write)

    def run(self, key, pdf):
        world = self.world
        notice = world.put(key, pdf)
        # The upload itself; and SQS's send, receive and delete.
        self.use, self.waited = Counter({"S3 write": 1, "event": 1, "SQS request": 3}), 0.0
        with timed() as extract:
            world.deliver(notice)
        world.before_call = lambda call: None
        job, batches = world.job(key), range(world.document(key).claim.batches)
        world.before_call = self.count_request
        with timed() as workflow:
            requests = [BatchRequest(job=job, number=number) for number in batches]
            results = [recognize(request, time.monotonic() + 900, world.stack) for request in requests]
            assert merge(MergeRequest(job=job, results=results), world.stack).status == "done"
        metrics.clear_metrics()
        cpu, calls = extract[0] + workflow[0], 2 + len(batches)
        function, seconds = self.template["Globals"]["Function"], cpu + self.waited
        self.use["Lambda GB-second"] = seconds * function["MemorySize"] / 1024
        self.use["Lambda disk GB-second"] = seconds * (function["EphemeralStorage"]["Size"] - 512) / 1024
        self.use["Lambda call"], self.use["log KB"] = calls, calls * LOG_KB_A_CALL
        # Start, the Map, each batch, the merge and the end.
        self.use["state transition"] = 4 + len(batches)
        return self.use, cpu

    def count_request(self, call):
        service, _, operation = call.partition(".")
        self.waited += WAIT_SECONDS[service]
        if service == "s3":
            self.use["S3 read" if operation.startswith(("Get", "Head")) else "S3 write"] += 1
        self.use["DynamoDB read unit"] += operation in ("GetItem", "Query")
        self.use["event"] += operation == "PutEvents"

    def count_write(self, params, **_):
        """A unit for each KB of the item, and for each entry that it adds to an index or takes from one."""
        item = json.loads(params["body"])["Item"]
        place = (item["pk"]["S"], item["sk"]["S"])
        old, self.items[place] = self.items.get(place, {}), item
        units = math.ceil(len(json.dumps(item, separators=(",", ":"))) / 1024)
        self.use["DynamoDB write unit"] += units
        for index in self.template["Resources"]["Table"]["Properties"]["GlobalSecondaryIndexes"]:
            before, after = (
                [one.get(key["AttributeName"]) for key in index["KeySchema"]] for one in (old, item)
            )
            is_whole = index["Projection"]["ProjectionType"] == "ALL"
            if before != after or is_whole:
                self.use["DynamoDB write unit"] += (all(before) + all(after)) * (units if is_whole else 1)


@contextmanager
def timed():
    """Gives a list that ends up holding the block's CPU seconds, less those of the emulated services."""
    spent, real = [0.0], type(botocore_stubber).process_request

    def emulate(*arguments):
        before = time.process_time()
        try:
            return real(*arguments)
        finally:
            spent[0] -= time.process_time() - before

    with patch.object(type(botocore_stubber), "process_request", emulate):
        before = descendants_cpu() + time.process_time()
        yield spent
        spent[0] += time.process_time() + descendants_cpu() - before
