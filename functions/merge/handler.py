"""The workflow's last step."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from oatmill.cloud.messages import MergeRequest
from oatmill.cloud.scratch import claim_scratch
from oatmill.cloud.steps.merge import merge
from oatmill.cloud.storage.clients import current_stack
from oatmill.cloud.telemetry import logger, metrics

claim_scratch()


@logger.inject_lambda_context(clear_state=True, correlation_id_path="job.token")
@metrics.log_metrics
def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    """Assemble the parts and publish them, or record why not."""
    metrics.add_metric("Merges", "Count", 1)
    request = MergeRequest.model_validate(event)
    document = merge(request, current_stack())
    return {"id": request.job.id, "status": document.status if document else None}
