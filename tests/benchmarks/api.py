"""What the API's handler adds to the library, for a warm `/extract` of a 10-page native PDF.

Both are CPU time on one core, workers included. The token comes from moto, and is then cached as on AWS.
"""

import io
import json
import os
from functools import partial
from unittest.mock import patch

import boto3
import pikepdf
from moto import mock_aws

import oatmill
from oatmill.cloud.storage.clients import current_stack
from oatmill.cloud.telemetry import logger
from oatmill.engine.workers import pool
from tests.api.events import context_with, event_for
from tests.benchmarks.measure import best_of, cpu_of, one_core, row, speed_corpus
from tests.pdfs import save

PAGES, ROUNDS = 10, 15
ENVIRONMENT = {
    "AWS_ACCESS_KEY_ID": "test",
    "AWS_SECRET_ACCESS_KEY": "test",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
    "STACK_NAME": "bench",
    "RESULTS_BUCKET": "results",
    "TABLE_NAME": "table",
    "TOKEN_SECRET": "token",
}


def rows():
    from functions.api.handler import handler

    pdf = native_pdf()
    event = event_for("POST", "/extract", "token", files={"file": pdf})

    def library():
        return oatmill.extract(pdf, exports="text", multicolumn=False).text()

    with (
        patch.dict(os.environ, ENVIRONMENT),
        patch.object(logger.registered_handler, "stream", io.StringIO()),
        mock_aws(),
        one_core(),
    ):
        boto3.Session().client("secretsmanager").create_secret(Name="token", SecretString="token")
        answer = partial(handler, event, context_with())
        pool.dismiss()
        assert json.loads(answer()["body"])["data"]["text"] == library()
        cpu = best_of(ROUNDS, api=partial(cpu_of, answer), library=partial(cpu_of, library))
        pool.dismiss()
        current_stack.cache_clear()
    yield row(
        "Warm `/extract` of 10 native pages, CPU over the library",
        cpu["api"] / cpu["library"],
        "{:.2f}×",
        at_most=1.3,
        peers=f"the library takes {1000 * cpu['library']:.0f} ms",
    )


def native_pdf():
    """The opening pages of the first document of the corpus that has enough, all of them native."""
    for path in speed_corpus():
        with pikepdf.open(path) as whole, pikepdf.new() as part:
            part.pages.extend(whole.pages[:PAGES])
            pdf = save(part)
        reports = oatmill.extract(pdf, use_ocr=False).metadata.page_reports
        if [report.method for report in reports] == ["native"] * PAGES:
            return pdf
    raise LookupError(f"The corpus has no document that opens with {PAGES} native pages.")
