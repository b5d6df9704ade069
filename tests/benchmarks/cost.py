"""An estimate of what 1,000 pages cost on AWS, in documents of 10 pages with the default exports.

The workflow's steps run here on moto. Their CPU time is measured on one core, less the time inside
moto, and their requests are counted. The rest is assumed, and named below. docs/capacity.md has the method.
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

from oatmill.cloud.messages import BatchResult, Delivery, MergeRequest
from oatmill.cloud.sinks.delivery import deliver
from oatmill.cloud.steps.merge import merge
from oatmill.cloud.steps.ocr_queue import take_batch
from oatmill.cloud.storage.visibility import RENEW_SECONDS
from oatmill.cloud.telemetry import logger, metrics
from oatmill.engine.workers import pool
from oatmill.local.deploy import load_template
from tests.benchmarks.api import ENVIRONMENT, PAGES, native_pdf
from tests.benchmarks.measure import descendants_cpu, one_core, row
from tests.cloud.callbacks import answers_of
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
    "secret read": 5e-6,
    "log KB": 0.50 / 2**20,
}
# Lambda bills the wait for each request too.
WAIT_SECONDS = {
    "s3": 0.030,
    "dynamodb": 0.008,
    "stepfunctions": 0.050,
    "events": 0.030,
    "secretsmanager": 0.030,
}
# To send, receive and delete a message. Lambda's batches of deliveries would share the last two.
SQS_REQUESTS_A_MESSAGE = 3
LOG_KB_A_CALL = 2
# A function with less memory gets that share of a core.
VCPU_MB = 1769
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
        secret = world.session.client("secretsmanager").create_secret(Name="no-sinks", SecretString="[]")
        world.stack.settings.sinks_secret = secret["ARN"]
        meter = Meter(world)
        meter.run("warm-up", native_pdf() + b"\n")
        results = [meter.run(f"inbox/{number}.pdf", pdf + b"%%%d\n" % number) for number in range(rounds)]
        pool.dismiss()
    return min(results, key=lambda result: result[1])


class Meter:
    def __init__(self, world):
        self.world, self.template = world, load_template()
        self.use, self.items, self.waited = Counter(), {}, 0.0
        world.before_call = self.count_request
        world.session.events.register("before-call.dynamodb", self.count_writes)
        self.answers = answers_of(world)

    def run(self, key, pdf):
        world = self.world
        notice, sent = world.put(key, pdf), len(self.events())
        self.use = Counter({"S3 write": 1, "event": 1})  # the upload itself
        with self.billed("Extract", 1) as extract:
            world.deliver(notice)
        world.before_call = lambda call: None
        job, batches = world.job(key), range(world.document(key).claim.batches)
        world.before_call = self.count_request
        self.answers.clear()
        with self.billed("Ocr", len(batches)) as ocr:
            for number in batches:
                delivery = Delivery(message_id=f"batch-{number}", tries=1, deadline=time.monotonic() + 900)
                take_batch(
                    {"job": job.model_dump(), "number": number, "task_token": "token"}, delivery, world.stack
                )
        results = [BatchResult(**answer) for answer in self.answers]
        with self.billed("Merge", 1) as merging:
            assert merge(MergeRequest(job=job, results=results), world.stack).status == "done"
        events = self.events()[sent:]
        with self.billed("Deliver", len(events)) as delivering:
            for event in events:
                record = {"messageId": "event", "body": json.dumps(event)}
                assert deliver([record], time.monotonic() + 120, world.stack) == []
        metrics.clear_metrics()
        # Extract and OCR also hold their messages, in a thread that the function does not wait for.
        holds = 1 + len(batches) + int((extract[0] + ocr[0]) // RENEW_SECONDS)
        self.use["SQS request"] = SQS_REQUESTS_A_MESSAGE * (1 + len(batches) + len(events)) + holds
        # Start, the Map, each batch, the merge and the end.
        self.use["state transition"] = 4 + len(batches)
        return self.use, extract[0] + ocr[0] + merging[0] + delivering[0]

    def events(self):
        return [
            {"detail-type": entry["DetailType"], "detail": json.loads(entry["Detail"])}
            for entry in self.world._sent
        ]

    @contextmanager
    def billed(self, name, calls):
        """Count the block as so many calls of a function."""
        function = (
            self.template["Globals"]["Function"] | self.template["Resources"][f"{name}Function"]["Properties"]
        )
        self.waited = 0.0
        with timed() as cpu:
            yield cpu
        seconds = cpu[0] * max(1, VCPU_MB / function["MemorySize"]) + self.waited
        self.use["Lambda GB-second"] += seconds * function["MemorySize"] / 1024
        self.use["Lambda disk GB-second"] += seconds * (function["EphemeralStorage"]["Size"] - 512) / 1024
        self.use["Lambda call"] += calls
        self.use["log KB"] += calls * LOG_KB_A_CALL

    def count_request(self, call):
        service, _, operation = call.partition(".")
        self.waited += WAIT_SECONDS[service]
        if service == "s3":
            self.use["S3 read" if operation.startswith(("Get", "Head")) else "S3 write"] += 1
        self.use["DynamoDB read unit"] += operation in ("GetItem", "Query")
        self.use["event"] += operation == "PutEvents"
        self.use["secret read"] += operation == "GetSecretValue"

    def count_writes(self, model, params, **_):
        body = json.loads(params["body"])
        if model.name == "BatchWriteItem":
            (batch,) = body["RequestItems"].values()
            writes = [write for request in batch for write in request.values()]
        else:
            writes = [body] if model.name in ("PutItem", "DeleteItem") else []
        for write in writes:
            self.count_write(write.get("Item") or write["Key"])

    def count_write(self, item):
        """A unit for each KB of the item, and for each entry that it adds to an index or takes from one."""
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
