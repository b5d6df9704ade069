"""Documents in any bucket that the caller's own credentials can read, for `s3://` sources."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from oatmill.errors import SourceMissing
from oatmill.limits import check_size


class ForeignBucket:
    def __init__(self, name: str) -> None:
        self._name = name
        with _named_failures():
            self._s3 = boto3.Session().client("s3", config=Config(retries={"mode": "standard"}))

    def has(self, key: str) -> bool:
        with _named_failures():
            try:
                self._s3.head_object(Bucket=self._name, Key=key)
            except ClientError as error:
                if error.response["Error"]["Code"] == "404":
                    return False
                raise
        return True

    def keys(self, prefix: str, recursive: bool) -> Iterator[str]:
        paginator = self._s3.get_paginator("list_objects_v2")
        with _named_failures():
            for page in paginator.paginate(
                Bucket=self._name, Prefix=prefix, Delimiter="" if recursive else "/"
            ):
                yield from (item["Key"] for item in page.get("Contents", []))

    def head(self, key: str, size: int) -> bytes:
        try:
            return self._s3.get_object(Bucket=self._name, Key=key, Range=f"bytes=0-{size - 1}")["Body"].read()
        except (ClientError, BotoCoreError):
            return b""

    @contextmanager
    def open(self, key: str) -> Iterator[Callable[[int], bytes]]:
        with _named_failures():
            reply = self._s3.get_object(Bucket=self._name, Key=key)
            with closing(reply["Body"]) as body:
                check_size(reply["ContentLength"])
                yield body.read


@contextmanager
def _named_failures() -> Iterator[None]:
    remedy = "Check the bucket and key, and that your AWS credentials may read them."
    try:
        yield
    except ClientError as error:
        raise SourceMissing(f"S3 answered {error.response['Error']['Code']}.", remedy) from None
    except BotoCoreError as error:
        raise SourceMissing(f"S3 cannot be reached: {type(error).__name__}.", remedy) from None
