"""Azure's and Google's object stores, through obstore, with the credentials that the environment names."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from obstore.exceptions import BaseError, PermissionDeniedError, UnauthenticatedError
from obstore.store import AzureStore, GCSStore

from oatmill.errors import OatmillError, SourceMissing
from oatmill.library.web import DOWNLOAD_SECONDS
from oatmill.limits import check_size

_RETRIES: Any = {"max_retries": 3, "retry_timeout": timedelta(seconds=30)}
# The parts of a connection string, as Azure's portal gives it, and obstore's names for them.
_CONNECTION = {
    "accountname": "account_name",
    "accountkey": "account_key",
    "sharedaccesssignature": "sas_key",
    "blobendpoint": "endpoint",
    "usedevelopmentstorage": "use_emulator",
}


def azure_container(name: str) -> "ObjectStore":
    parts = (
        part.partition("=")
        for part in os.environ.get("AZURE_STORAGE_CONNECTION_STRING", "").strip("'\"").split(";")
    )
    given = {key.strip().lower(): value.strip() for key, _, value in parts}
    config: Any = {_CONNECTION[key]: value for key, value in given.items() if key in _CONNECTION}
    if "endpoint" in config:
        # A string with a signature may name no account, whose name is then in its address.
        config.setdefault("account_name", config["endpoint"].partition("://")[2].partition(".")[0])
    elif "endpointsuffix" in given and "account_name" in config:
        config["endpoint"] = f"https://{config['account_name']}.blob.{given['endpointsuffix']}"
    client = _client(config.get("endpoint") or os.environ.get("AZURE_STORAGE_ENDPOINT", ""))
    return ObjectStore(
        lambda: AzureStore(name, config=config, client_options=client, retry_config=_RETRIES),
        "Azure",
        "Check the container and the name, and set AZURE_STORAGE_CONNECTION_STRING, "
        "or AZURE_STORAGE_ACCOUNT_NAME and its credentials.",
    )


def google_bucket(name: str) -> "ObjectStore":
    emulator = os.environ.get("STORAGE_EMULATOR_HOST", "").rstrip("/")
    config: Any = {"base_url": emulator, "skip_signature": True} if emulator else {}
    return ObjectStore(
        lambda: GCSStore(name, config=config, client_options=_client(emulator), retry_config=_RETRIES),
        "Google Cloud Storage",
        "Check the bucket and the name, and set GOOGLE_APPLICATION_CREDENTIALS or log in with gcloud.",
    )


class ObjectStore:
    def __init__(self, connect: Callable[[], AzureStore | GCSStore], title: str, remedy: str) -> None:
        self._title, self._remedy = title, remedy
        with self._named_failures():
            self._store = connect()

    def has(self, key: str) -> bool:
        with self._named_failures():
            try:
                # Azure's data lakes answer for a folder too, as if it were an empty file.
                return bool(self._store.head(key)["size"] or not any(self.keys(f"{key}/", True)))
            except FileNotFoundError:
                return False

    def keys(self, prefix: str, recursive: bool) -> Iterator[str]:
        """obstore lists whole folders only, so the start of a name is picked out here."""
        folder = prefix.rpartition("/")[0]
        with self._named_failures():
            pages = (
                self._store.list(folder)
                if recursive
                else [self._store.list_with_delimiter(folder)["objects"]]
            )
            yield from (item["path"] for page in pages for item in page if item["path"].startswith(prefix))

    def head(self, key: str, size: int) -> bytes:
        try:
            with self._named_failures():
                return bytes(self._store.get_range(key, start=0, length=size))
        except OatmillError:
            return b""

    @contextmanager
    def open(self, key: str) -> Iterator[Callable[[int], bytes]]:
        with self._named_failures():
            reply = self._store.get(key)
            check_size(reply.meta["size"])
            pieces = reply.stream()
            yield lambda _: bytes(next(pieces, b""))

    @contextmanager
    def _named_failures(self) -> Iterator[None]:
        """obstore's own messages quote the address, which may hold a signature."""
        try:
            yield
        except FileNotFoundError:
            raise SourceMissing(f"{self._title} has no such file.", self._remedy) from None
        except (PermissionDeniedError, UnauthenticatedError):
            raise SourceMissing(f"{self._title} refused the credentials.", self._remedy) from None
        except (BaseError, OSError, ValueError):
            raise SourceMissing(
                f"{self._title} cannot be reached, or refused the request.", self._remedy
            ) from None


def _client(endpoint: str) -> Any:
    """Plain HTTP is for an emulator, whose address says so."""
    return {"timeout": timedelta(seconds=DOWNLOAD_SECONDS)} | (
        {"allow_http": True} if endpoint.startswith("http://") else {}
    )
