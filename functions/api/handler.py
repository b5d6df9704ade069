"""Answers the HTTP API."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from oatmill.api.app import create_app
from oatmill.cloud.scratch import claim_scratch
from oatmill.cloud.storage.clients import current_stack
from oatmill.cloud.telemetry import logger

claim_scratch()
app = create_app(current_stack)


@logger.inject_lambda_context(clear_state=True, correlation_id_path="requestContext.requestId")
def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    """Route one request. The log gets its route and status, never its address, headers or body."""
    reply = app.resolve(event, context)
    logger.info("Answered", status=reply["statusCode"])
    return reply
