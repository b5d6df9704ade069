"""Mirrors what ministack holds in memory into a journal. It knows the insides of the pinned version."""

import errno
import json
import logging
import re
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from oatmill.local.journal import Journal

_QUEUE_PORT = re.compile(rb"(?<=http://127\.0\.0\.1:)\d+(?=/\d{12}/)")


def ministack(name: str) -> Any:
    return import_module(f"ministack.{name}")


class Objects:
    """The buckets' files, in ministack's own layout. An object changes with its metadata and its event."""

    def __init__(self, journal: Journal, fail: Callable[[OSError], object]) -> None:
        self._journal, self._fail = journal, fail
        s3 = ministack("services.s3")
        s3._atomic_write, s3._remove_key_files = self._write, self._remove
        s3.logger.addFilter(self._notice_failure)

        def notify(bucket: str, key: str, event: str, *arguments: Any, **details: Any) -> None:
            """The original leaves this to a thread, so an upload could be accepted but never queued."""
            if bucket in s3._bucket_notifications:
                sequencer = s3._next_event_sequencer(event)
                s3._fire_s3_event(bucket, key, event, *arguments, sequencer=sequencer, **details)

        s3._fire_s3_event_async = notify

    def _write(self, path: str, content: bytes | str, text: bool = False) -> None:
        self._journal.set_file(Path(path), content.encode() if isinstance(content, str) else content)

    def _remove(self, path: str | None) -> None:
        for file in (Path(path), Path(f"{path}.meta.json")) if path else ():
            if file.is_file():
                self._journal.set_file(file, None)

    def _notice_failure(self, record: logging.LogRecord) -> bool:
        """When it cannot store an object, ministack logs that and answers 200."""
        if str(record.msg).startswith("Failed to persist"):
            error = sys.exception()
            self._fail(error if isinstance(error, OSError) else OSError(errno.EIO, repr(error)))
        return True


class Items:
    """The tables' items, a record each."""

    def __init__(self, journal: Journal) -> None:
        self._journal, self._dynamodb = journal, ministack("services.dynamodb")
        for name in ("_set_item", "_remove_item"):
            setattr(self._dynamodb, name, self._recording(getattr(self._dynamodb, name)))

    def restore(self) -> None:
        for table in self._dynamodb._tables.all_values():
            # Only a state that was saved without a journal has items of its own.
            for partition, items in table["items"].items():
                for sort in items:
                    self._record(table, partition, sort)
            for key, item in self._journal.records(table["TableId"]):
                partition, sort = json.loads(key)
                table["items"][partition][sort] = json.loads(item)
            self._dynamodb._items_replaced(table)

    def _recording(self, change: Callable[..., Any]) -> Callable[..., Any]:
        def recorded(table: dict[str, Any], partition: str, sort: str, *item: Any) -> Any:
            old = change(table, partition, sort, *item)
            self._record(table, partition, sort)
            return old

        return recorded

    def _record(self, table: dict[str, Any], partition: str, sort: str) -> None:
        item = table["items"].get(partition, {}).get(sort)
        self._journal.set_record(table["TableId"], json.dumps([partition, sort]), item and json.dumps(item))


class Messages:
    """The queues' messages, a record each. Many places change a queue, so its list is watched instead."""

    def __init__(self, journal: Journal) -> None:
        self._journal, self._sqs = journal, ministack("services.sqs")
        self._recorded: defaultdict[str, set[str]] = defaultdict(set)
        self._seen: dict[str, tuple[list[Any], int]] = {}

    def restore(self) -> None:
        """Whoever had received a message is gone, and the time of a stop counts against no limit."""
        fresh = {"visible_at": 0, "receive_count": 0, "receipt_handle": None, "enqueued_at": time.time()}
        for queue in self._sqs._queues.all_values():
            arn = queue["attributes"]["QueueArn"]
            for id, message in self._journal.records(arn):
                queue["messages"].append(json.loads(message))
                self._recorded[arn].add(id)
            for message in queue["messages"]:
                message.update(fresh)

    def record_changes(self) -> None:
        with self._sqs._queues_lock:  # which is held while a message moves to the dead letters
            for queue in self._sqs._queues.all_values():
                arn, messages = queue["attributes"]["QueueArn"], queue["messages"]
                # A message is added to the list, and removed by making another list.
                seen, length = self._seen.get(arn, ([], 0))
                if seen is messages and length == len(messages):
                    continue
                self._seen[arn] = messages, len(messages)
                present, recorded = {message["id"]: message for message in messages[:]}, self._recorded[arn]
                for id in recorded.difference(present):
                    self._journal.set_record(arn, id, None)
                for id, message in present.items():
                    if id not in recorded:
                        self._journal.set_record(arn, id, json.dumps(message))
                self._recorded[arn] = set(present)


class Definitions:
    """All else that a service holds, such as its functions or secrets, in ministack's file for it."""

    def __init__(self, journal: Journal, folder: Path, port: int) -> None:
        self._journal, self._folder = journal, folder
        self._app, self._persistence = ministack("app"), ministack("core.persistence")
        # It would remove a function's old code before the file that names the new is committed.
        ministack("services.lambda_svc")._prune_orphan_code_blobs = lambda _: None
        # Queues are filed by their URLs, so on another port they would never be polled.
        for path in map(self._path, ("sqs", "lambda", "cloudformation")):
            if path.exists():
                self._store(path, _QUEUE_PORT.sub(b"%d" % port, path.read_bytes()))

    def restore(self) -> None:
        """Unlike ministack, never go on without a file that cannot be read."""
        for service, module in self._app._state_map.items():
            state = self._persistence.load_state(service)
            if state is None and self._path(service).exists():
                raise ValueError(f"{self._path(service)} is damaged. Restore the folder from a backup.")
            if state:
                self._app._get_module(module).load_persisted_state(state)

    def services(self) -> list[str]:
        return list(self._app._build_persistence_save_dict())

    def record(self, service: str) -> None:
        with ministack("services.sqs")._queues_lock:
            state = self._app._build_persistence_save_dict()[service]()
        if state is None:
            return
        for table in state["tables"].all_values() if service == "dynamodb" else ():
            table["items"] = {}
        for queue in state["queues"].all_values() if service == "sqs" else ():
            queue["messages"] = []
        saved = {"__ministack_format__": self._persistence._state_format_version(service), "payload": state}
        self._store(self._path(service), json.dumps(saved, default=self._persistence._json_default).encode())

    def _store(self, path: Path, content: bytes) -> None:
        if not path.exists() or path.read_bytes() != content:
            self._journal.set_file(path, content)

    def _path(self, service: str) -> Path:
        return self._folder / f"{service}.json"
