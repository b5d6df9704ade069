"""The stack's queues as its operator sees them, each by the name of its output."""

from collections.abc import Sequence

from oatmill.cloud.admin.client import StackClient

# The most that SQS takes or gives in one call.
BATCH_MESSAGES = 10


class Queues:
    def __init__(self, client: StackClient) -> None:
        self._urls, self._sqs = client.outputs, client.session.client("sqs")

    def length(self, queue: str) -> int:
        """Count what it holds, roughly."""
        if queue not in self._urls:
            return 0  # a stack of release 0.1.0 has fewer queues
        counts = self._sqs.get_queue_attributes(
            QueueUrl=self._urls[queue],
            AttributeNames=["ApproximateNumberOfMessages", "ApproximateNumberOfMessagesNotVisible"],
        )
        return sum(map(int, counts["Attributes"].values()))

    def send(self, queue: str, batch: Sequence[str]) -> None:
        """SQS may refuse some of a batch and still answer 200.

        Sent alone, such a one is retried or raises.
        """
        url = self._urls[queue]
        reply = self._sqs.send_message_batch(
            QueueUrl=url, Entries=[{"Id": str(at), "MessageBody": body} for at, body in enumerate(batch)]
        )
        for refused in reply.get("Failed", []):
            self._sqs.send_message(QueueUrl=url, MessageBody=batch[int(refused["Id"])])

    def move(self, source: str, target: str) -> int:
        """Move all messages of one queue to another, and count them."""
        url, count = self._urls[source], 0
        while messages := self._sqs.receive_message(
            QueueUrl=url, MaxNumberOfMessages=BATCH_MESSAGES, WaitTimeSeconds=1
        ).get("Messages"):
            self.send(target, [message["Body"] for message in messages])
            for message in messages:
                self._sqs.delete_message(QueueUrl=url, ReceiptHandle=message["ReceiptHandle"])
            count += len(messages)
        return count
