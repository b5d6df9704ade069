"""The upload bucket: which object a notice means, and its bytes."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote_plus

from botocore.exceptions import ClientError

from oatmill.cloud.messages import Notice
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.storage.keys import MAX_KEY_BYTES
from oatmill.errors import SourceMissing

_CHUNK_BYTES = 1 << 20
_FORBIDDEN = (
    "The stack is not allowed to read the file.",
    "Check the bucket's policy and the ExistingBucketKey parameter, then run oatmill backfill.",
)
_CUSTOMER_KEY = (
    "The file is encrypted with a key that only its sender has (SSE-C).",
    "Upload it again with S3's or KMS's encryption.",
)
# These answers of S3's would be the same on every try.
_REFUSALS = {
    "403": _FORBIDDEN,
    "AccessDenied": _FORBIDDEN,
    "InvalidObjectState": ("The file is archived.", "Restore it, then run oatmill backfill."),
    "400": _CUSTOMER_KEY,
    "InvalidRequest": _CUSTOMER_KEY,
}


class Withheld(SourceMissing):
    """S3 has an object under this key, and will not give it out."""

    key = ""


@dataclass(frozen=True)
class Stored:
    """What a key holds."""

    bucket: str
    key: str
    version: str | None
    etag: str
    size: int
    modified: int  # Unix time
    metadata: dict[str, str]

    def matches(self, notice: Notice) -> bool:
        if notice.version and self.version:
            return notice.version == self.version
        return notice.etag is None or notice.etag.strip('"') == self.etag


def candidates(notice: Notice, stack: Stack) -> list[Stored]:
    """Return the objects under the notice's key as given and as decoded, since an event may have either."""
    keys = dict.fromkeys([notice.key] if notice.exact else [notice.key, unquote_plus(notice.key)])
    found = [head(notice.bucket, key, stack) for key in keys if len(key.encode()) <= MAX_KEY_BYTES]
    return list(filter(None, found))


def download(stored: Stored, target: Path, stack: Stack) -> tuple[str, str]:
    """Fetch exactly these bytes, and return their SHA-256 and SHA-1.

    If the key has changed meanwhile S3 refuses, and the notice's next delivery finds out how.
    """
    with _refusals_named(stored.key):
        body = stack.s3.get_object(Bucket=stored.bucket, Key=stored.key, IfMatch=f'"{stored.etag}"')["Body"]
    sha256, sha1 = hashlib.sha256(), hashlib.sha1(usedforsecurity=False)
    with target.open("wb") as file:
        for chunk in body.iter_chunks(_CHUNK_BYTES):
            sha256.update(chunk)
            sha1.update(chunk)
            file.write(chunk)
    return sha256.hexdigest(), sha1.hexdigest()


def head(bucket: str, key: str, stack: Stack) -> Stored | None:
    with _refusals_named(key):
        try:
            found = stack.s3.head_object(Bucket=bucket, Key=key)
        except ClientError as error:
            code = error.response["Error"]["Code"]
            if code in ("404", "NoSuchKey"):
                return None
            if code == "400":
                # An answer to HEAD has no body, and credentials that have just expired give 400 too.
                stack.s3.get_object(Bucket=bucket, Key=key)["Body"].close()
            raise
    etag, modified = found["ETag"].strip('"'), int(found["LastModified"].timestamp())
    return Stored(
        bucket, key, found.get("VersionId"), etag, found["ContentLength"], modified, found["Metadata"]
    )


@contextmanager
def _refusals_named(key: str) -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        if not (refusal := _REFUSALS.get(error.response["Error"]["Code"])):
            raise
        withheld = Withheld(*refusal)
        withheld.key = key
        raise withheld from error
