"""The stack's resources as a function sees them. A client is made when it is first needed."""

import json
import random
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from oatmill.cloud.messages import Job, Notice
from oatmill.cloud.settings import StackSettings
from oatmill.cloud.storage.table import StateTable
from oatmill.errors import Internal

if TYPE_CHECKING:
    from aws_lambda_powertools.utilities.parameters import SecretsProvider
    from mypy_boto3_events import EventBridgeClient
    from mypy_boto3_lambda import LambdaClient
    from mypy_boto3_s3 import S3Client
    from mypy_boto3_sqs import SQSClient
    from mypy_boto3_stepfunctions import SFNClient

CLIENT_CONFIG = Config(retries={"mode": "standard", "max_attempts": 6}, connect_timeout=5)
# The bucket's regional host: the global one redirects for a new bucket, which a browser does not follow.
_SIGNER_CONFIG = Config(
    signature_version="s3v4", s3={"addressing_style": "virtual", "us_east_1_regional_endpoint": "regional"}
)
# The caller has a deadline, and retries within it.
_FUNCTION_CONFIG = Config(
    retries={"total_max_attempts": 1}, connect_timeout=5, read_timeout=30, max_pool_connections=100
)
SERVICE_ERRORS = (BotoCoreError, ClientError)
# How long a rotated token may go on working.
TOKEN_SECONDS = 30

EVENT_SOURCE = "oatmill"
MAX_RETRY_SECONDS = 900


class Stack:
    def __init__(self, settings: StackSettings, session: boto3.Session) -> None:
        self.settings = settings
        self._session = session

    @cached_property
    def s3(self) -> "S3Client":
        return self._session.client("s3", config=CLIENT_CONFIG)

    @cached_property
    def signer(self) -> "S3Client":
        return self._session.client("s3", config=_SIGNER_CONFIG)

    @cached_property
    def functions(self) -> "LambdaClient":
        return self._session.client("lambda", config=_FUNCTION_CONFIG)

    @cached_property
    def secrets(self) -> "SecretsProvider":
        from aws_lambda_powertools.utilities.parameters import SecretsProvider

        return SecretsProvider(boto3_client=self._session.client("secretsmanager", config=CLIENT_CONFIG))

    @cached_property
    def table(self) -> StateTable:
        return StateTable(
            self._session.resource("dynamodb", config=CLIENT_CONFIG).Table(self.settings.table_name)
        )

    @cached_property
    def workflows(self) -> "SFNClient":
        return self._session.client("stepfunctions", config=CLIENT_CONFIG)

    @cached_property
    def _events(self) -> "EventBridgeClient":
        return self._session.client("events", config=CLIENT_CONFIG)

    @cached_property
    def queues(self) -> "SQSClient":
        return self._session.client("sqs", config=CLIENT_CONFIG)

    def start_workflow(self, job: Job, batches: int) -> None:
        """Start the attempt's one execution, unless it has been started."""
        state = {
            "job": job.model_dump(),
            "batches": list(range(batches)),
            "concurrency": self.settings.ocr_concurrency,
        }
        with suppress(self.workflows.exceptions.ExecutionAlreadyExists):
            self.workflows.start_execution(
                stateMachineArn=self.settings.workflow_arn,
                name=_execution_name(job),
                input=json.dumps(state),
            )

    def workflow_status(self, job: Job) -> str | None:
        """That of the attempt's execution, or None if it was never started."""
        executions = self.settings.workflow_arn.replace(":stateMachine:", ":execution:")
        try:
            found = self.workflows.describe_execution(executionArn=f"{executions}:{_execution_name(job)}")
        except self.workflows.exceptions.ExecutionDoesNotExist:
            return None
        return found["status"]

    def send_event(self, kind: str, fields: Mapping[str, Any]) -> None:
        detail = {**fields, "stack": self.settings.stack_name, "bucket": self.settings.results_bucket}
        reply = self._events.put_events(
            Entries=[{"Source": EVENT_SOURCE, "DetailType": kind, "Detail": json.dumps(detail)}]
        )
        if reply["FailedEntryCount"]:
            raise Internal(f"EventBridge refused the event: {reply['Entries'][0].get('ErrorCode')}.")

    def enqueue(self, notice: Notice) -> None:
        self.queues.send_message(QueueUrl=self.settings.queue_url, MessageBody=json.dumps(notice.as_event()))

    def api_token(self) -> str:
        """Empty if the secret holds no text."""
        token = self.secrets.get(self.settings.token_secret, max_age=TOKEN_SECONDS)
        return token if isinstance(token, str) else ""

    def passwords(self) -> list[str]:
        """Return the secret's passwords: a JSON list of strings, or else one a line."""
        secrets = self._session.client("secretsmanager", config=CLIENT_CONFIG)
        text = secrets.get_secret_value(SecretId=self.settings.passwords_secret).get("SecretString", "")
        with suppress(ValueError):
            if isinstance(listed := json.loads(text), list):
                return [str(password) for password in listed]
        return text.splitlines()

    def retry_soon(self, receipt_handle: str, tries: int) -> None:
        """Bring a message back with backoff and jitter, sooner than its visibility timeout would."""
        seconds = min(2**tries, MAX_RETRY_SECONDS)
        self.queues.change_message_visibility(
            QueueUrl=self.settings.queue_url,
            ReceiptHandle=receipt_handle,
            VisibilityTimeout=random.randint(seconds // 2, seconds),
        )


def _execution_name(job: Job) -> str:
    return f"{job.id[:32]}-{job.token}"


@cache
def current_stack() -> Stack:
    """Return the stack that this function belongs to."""
    return Stack(StackSettings.from_environment(), boto3.Session())
