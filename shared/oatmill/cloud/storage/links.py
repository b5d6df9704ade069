"""Presigned addresses, with which a client reaches the buckets without credentials."""

from collections.abc import Mapping
from urllib.parse import urlsplit

from oatmill.cloud.metadata import as_headers
from oatmill.cloud.storage.clients import Stack

LINK_SECONDS = 900


def upload_form(key: str, size: int, metadata: Mapping[str, str], stack: Stack) -> tuple[str, dict[str, str]]:
    """Return the address and fields of a POST that S3 accepts only with this key, size and metadata."""
    fields = as_headers(metadata)
    form = stack.signer.generate_presigned_post(
        stack.settings.upload_bucket,
        key,
        Fields=fields,
        Conditions=[*({name: value} for name, value in fields.items()), ["content-length-range", size, size]],
        ExpiresIn=LINK_SECONDS,
    )
    return form["url"], form["fields"]


def download_links(exports: Mapping[str, list[str]], stack: Stack) -> dict[str, list[str]]:
    bucket = stack.settings.results_bucket
    return {name: [_link(bucket, key, stack) for key in keys] for name, keys in exports.items()}


def bucket_origins(stack: Stack) -> list[str]:
    """Return where the presigned addresses lead."""
    buckets = (stack.settings.upload_bucket, stack.settings.results_bucket)
    addresses = (urlsplit(_link(bucket, "key", stack)) for bucket in buckets)
    return sorted({f"{address.scheme}://{address.netloc}" for address in addresses})


def _link(bucket: str, key: str, stack: Stack) -> str:
    return stack.signer.generate_presigned_url("get_object", {"Bucket": bucket, "Key": key}, LINK_SECONDS)
