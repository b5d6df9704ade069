"""Logs, metrics and the clock. Nothing here is ever given a password or a document's text."""

import time

from aws_lambda_powertools import Logger, Metrics
from aws_lambda_powertools.utilities.typing import LambdaContext

from oatmill.cloud.storage.items import Failure

logger = Logger()
metrics = Metrics(namespace="Oatmill")


def count_failure(error: Failure) -> None:
    """`Faults` are the failures that are not the file's."""
    metrics.add_metric("Failed", "Count", 1)
    if error.passing:
        metrics.add_metric("Faults", "Count", 1)


def deadline_of(context: LambdaContext) -> float:
    """When Lambda will stop this call, on the clock of `time.monotonic`."""
    return time.monotonic() + context.get_remaining_time_in_millis() / 1000
