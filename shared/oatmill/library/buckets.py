"""The object stores that a source may be in, by the scheme of its address."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from importlib import import_module
from typing import NamedTuple, Protocol

from oatmill.errors import SourceMissing


class Bucket(Protocol):
    """A bucket or a container. Its failures are raised as `OatmillError`."""

    def has(self, key: str) -> bool: ...

    def keys(self, prefix: str, recursive: bool) -> Iterator[str]: ...

    def head(self, key: str, size: int) -> bytes:
        """Return the object's first bytes, or none if it cannot be read, which `open` will then report."""

    def open(self, key: str) -> AbstractContextManager[Callable[[int], bytes]]:
        """Lend a function that reads the object piece by piece. One that is too large is refused."""


class _Store(NamedTuple):
    title: str
    module: str
    opener: str  # in that module; it is given the bucket's name
    extra: str


STORES = {
    "s3": _Store("S3", "oatmill.cloud.storage.foreign", "ForeignBucket", "aws"),
    "az": _Store("Azure", "oatmill.library.object_stores", "azure_container", "azure"),
    "gs": _Store("Google Cloud Storage", "oatmill.library.object_stores", "google_bucket", "gcs"),
}


def open_bucket(scheme: str, name: str) -> Bucket:
    store = STORES[scheme]
    try:
        opener: Callable[[str], Bucket] = getattr(import_module(store.module), store.opener)
    except ImportError:
        raise SourceMissing(
            f"Reading from {store.title} needs the {store.extra} extra.",
            f'Install it with: pip install ".[{store.extra}]"',
        ) from None
    return opener(name)
