"""One attempt's files under work/ in the results bucket."""

import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, TypeVar

import msgspec

from oatmill.cloud.messages import Job
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.storage.keys import work_key
from oatmill.engine.store import PageStore
from oatmill.model import DocumentInfo, PageTask

T = TypeVar("T")


class Plan(msgspec.Struct):
    """What the merge needs besides pages."""

    options: dict[str, Any]
    exports: tuple[str, ...]
    info: DocumentInfo


class Batch(msgspec.Struct):
    """What a worker needs besides the batch's own small file."""

    options: dict[str, Any]
    exports: tuple[str, ...]
    tasks: list[PageTask]


class Parts:
    def __init__(self, job: Job, stack: Stack) -> None:
        self._job = job
        self._s3 = stack.s3
        self._bucket = stack.settings.results_bucket

    def put_plan(self, plan: Plan) -> None:
        self._put("plan.json", msgspec.json.encode(plan))

    def plan(self) -> Plan:
        return self._decode("plan.json", Plan)

    def put_batch(self, number: int, batch: Batch, file: Path) -> None:
        self._put(f"batch-{number}.json", msgspec.json.encode(batch))
        with file.open("rb") as body:
            self._put(f"batch-{number}.bin", body)

    def batch(self, number: int, target: Path) -> Batch:
        """Fetch a batch, its file into `target`."""
        with target.open("wb") as file:
            self._copy(f"batch-{number}.bin", file)
        return self._decode(f"batch-{number}.json", Batch)

    def put_pages(self, part: int | str, pages: PageStore) -> None:
        with TemporaryFile() as file:
            pages.dump(file)
            file.seek(0)
            self._put(f"pages-{part}.bin", file)
        if pages.source:
            pages.source.seek(0)
            self._put("source.bin", pages.source)

    def load_source(self, into: PageStore) -> None:
        with TemporaryFile() as file:
            self._copy("source.bin", file)
            file.seek(0)
            into.keep_source(file)

    def load_pages(self, part: int | str, into: PageStore) -> None:
        with TemporaryFile() as file:
            self._copy(f"pages-{part}.bin", file)
            file.seek(0)
            into.load(file)

    def load_any_pages(self, part: int, into: PageStore) -> None:
        """What a batch has read so far, which may be nothing."""
        with suppress(self._s3.exceptions.NoSuchKey):
            self.load_pages(part, into)

    def _key(self, name: str) -> str:
        return work_key(self._job.id, self._job.token, name)

    def _put(self, name: str, body: bytes | IO[bytes]) -> None:
        self._s3.put_object(Bucket=self._bucket, Key=self._key(name), Body=body)

    def _copy(self, name: str, file: IO[bytes]) -> None:
        shutil.copyfileobj(self._s3.get_object(Bucket=self._bucket, Key=self._key(name))["Body"], file)

    def _decode(self, name: str, kind: type[T]) -> T:
        body = self._s3.get_object(Bucket=self._bucket, Key=self._key(name))["Body"]
        return msgspec.json.decode(body.read(), type=kind)
