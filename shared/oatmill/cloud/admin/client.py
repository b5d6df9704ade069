"""A stack as its users see it: upload a file, read its receipt, fetch its exports."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import boto3
from boto3.exceptions import Boto3Error
from botocore.exceptions import BotoCoreError, ClientError

from oatmill.cloud.storage.items import Receipt
from oatmill.cloud.storage.keys import suffix_of
from oatmill.cloud.storage.receipts import read_receipt


class StackError(Exception):
    """The stack cannot be started or reached, which is no fault of any document."""


@contextmanager
def reaching(name: str) -> Iterator[None]:
    """Turn the SDK's errors into one that says what to check."""
    try:
        yield
    except (Boto3Error, BotoCoreError, ClientError) as error:
        raise StackError(
            f"Cannot use the stack {name!r}: {str(error).rstrip('.')}. "
            "Check that it is up, and your AWS credentials and region."
        ) from error


class StackClient:
    def __init__(self, session: boto3.Session, name: str) -> None:
        (stack,) = session.client("cloudformation").describe_stacks(StackName=name)["Stacks"]
        self.outputs = {output["OutputKey"]: output["OutputValue"] for output in stack.get("Outputs", [])}
        if not {"UploadBucket", "ResultsBucket"} <= self.outputs.keys():
            raise StackError(
                f"The stack {name!r} has no Oatmill buckets. Check its name, and that it deployed."
            )
        self.session, self.name = session, name
        # A stack has this output only if it watches a part of its bucket.
        self.upload_prefix = self.outputs.get("UploadPrefix", "")
        self._s3 = session.client("s3")

    @classmethod
    def on_aws(cls, name: str) -> Self:
        """Connect with the credentials and region that the AWS CLI would use."""
        return cls(boto3.Session(), name)

    def upload(self, path: Path, key: str, metadata: dict[str, str]) -> None:
        self._s3.upload_file(str(path), self.outputs["UploadBucket"], key, ExtraArgs={"Metadata": metadata})

    def final_receipt(self, key: str) -> Receipt | None:
        """Return the upload's receipt, once its document has ended."""
        receipt = read_receipt(self._s3, self.outputs["ResultsBucket"], key)
        return receipt if receipt and not receipt.pending else None

    def files(self, receipt: Receipt) -> Iterator[tuple[str, Iterator[bytes]]]:
        """Yield the suffix and content of each exported file."""
        for keys in receipt.exports.values():
            for key in keys:
                body = self._s3.get_object(Bucket=self.outputs["ResultsBucket"], Key=key)["Body"]
                yield suffix_of(key), body.iter_chunks(1 << 20)
