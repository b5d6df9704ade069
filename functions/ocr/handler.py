"""The workflow's Map step, and the reader of the API's scanned pages."""

from oatmill.engine.workers.pool import warm_up

# The worker loads PDFium while this process loads the rest.
warm_up()

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from oatmill.cloud.messages import BatchRequest, DirectRequest
from oatmill.cloud.steps.direct import answer
from oatmill.cloud.steps.recognize import recognize
from oatmill.cloud.storage.clients import current_stack
from oatmill.cloud.telemetry import deadline_of, logger, metrics


@logger.inject_lambda_context(clear_state=True, correlation_id_path="job.token")
@metrics.log_metrics
def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    """Read one batch of pages and store the part, or return it to the API."""
    metrics.add_metric("Batches", "Count", 1)
    if "direct" in event:
        return answer(DirectRequest.model_validate(event)).model_dump(mode="json")
    request = BatchRequest.model_validate(event)
    return recognize(request, deadline_of(context), current_stack()).model_dump(exclude_none=True)
