"""Runs on the schedule, and for `oatmill reprocess`."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from oatmill.cloud.admin.sweep import sweep
from oatmill.cloud.messages import SweepRequest
from oatmill.cloud.storage.clients import current_stack
from oatmill.cloud.telemetry import deadline_of, logger, metrics


@logger.inject_lambda_context(clear_state=True)
@metrics.log_metrics
def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    """Queue what is lost, worth another try or stale, within the budget."""
    metrics.add_metric("Sweeps", "Count", 1)
    return sweep(SweepRequest.model_validate(event), deadline_of(context), current_stack()).model_dump()
