"""The local stack: one that keeps its data, which `oatmill serve` runs, or one that lasts for a run."""

import fcntl
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import boto3

from oatmill.cloud.admin.client import StackClient, StackError
from oatmill.cloud.admin.operations import Operations
from oatmill.cloud.messages import SweepRequest
from oatmill.cloud.steps import claims
from oatmill.cloud.storage.items import DocumentItem
from oatmill.cloud.storage.table import StateTable
from oatmill.local.deploy import STACK_NAME, deploy, load_template
from oatmill.local.emulator import HOST, begin_work, emulator, free_port, session_for
from oatmill.local.leftovers import clear_leftovers

USUAL_PORT = 4566
# Locked for as long as the folder's stack runs. It holds the endpoint once the stack is ready.
_LOCK = "endpoint"


@dataclass(frozen=True)
class LocalStack:
    endpoint: str
    session: boto3.Session
    client: StackClient
    process: "subprocess.Popen[bytes]"

    @property
    def gateway(self) -> str:
        """Return the address of the API's stage."""
        return f"{self.endpoint}/_aws/execute-api/{self.client.outputs['ApiId']}/$default"

    def set_token(self, token: str) -> None:
        secrets = self.session.client("secretsmanager")
        secrets.put_secret_value(SecretId=self.client.outputs["ApiToken"], SecretString=token)


def state_folder() -> Path:
    if chosen := os.environ.get("OATMILL_STATE_DIR"):
        return Path(chosen).expanduser().resolve()
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state", "oatmill")


@contextmanager
def kept_stack(
    folder: Path, port: int | None = None, prepare: Callable[[LocalStack], None] = lambda _: None
) -> Iterator[LocalStack]:
    """Run the stack whose data is in `folder`, where `any_stack` can find it.

    `prepare` is called before any function runs.
    """
    folder = folder.resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (folder / _LOCK).open("a+") as lock:
        if not _try_lock(lock, fcntl.LOCK_EX):
            raise StackError(
                f"A local stack is already running from {folder}. "
                "Stop it, or set OATMILL_STATE_DIR to another folder."
            )
        lock.truncate(0)
        clear_leftovers(folder)
        chosen = free_port(USUAL_PORT if port is None else port)
        if port and chosen != port:
            raise StackError(f"Port {port} is in use. Choose another, or leave the choice to Oatmill.")
        with _running(folder, chosen, keep=True, parameters={}) as stack:
            prepare(stack)
            _resume(stack, chosen)
            lock.write(stack.endpoint)
            lock.flush()
            try:
                yield stack
            finally:
                lock.truncate(0)


@contextmanager
def passing_stack(parameters: Mapping[str, str] | None = None) -> Iterator[LocalStack]:
    """Run a stack that leaves nothing behind."""
    with (
        TemporaryDirectory(prefix="oatmill-") as folder,
        _running(Path(folder), free_port(), keep=False, parameters=parameters or {}) as stack,
    ):
        yield stack


@contextmanager
def any_stack() -> Iterator[StackClient]:
    """Return the kept stack if it is running, or else a passing one."""
    if endpoint := running_endpoint(state_folder()):
        yield StackClient(session_for(endpoint), STACK_NAME)
    else:
        with passing_stack() as stack:
            yield stack.client


def served_stack() -> StackClient:
    if endpoint := running_endpoint(state_folder()):
        return StackClient(session_for(endpoint), STACK_NAME)
    raise StackError(f"No local stack is running from {state_folder()}. Start one with: oatmill serve")


def running_endpoint(folder: Path) -> str | None:
    with suppress(FileNotFoundError, NotADirectoryError), (folder / _LOCK).open() as lock:
        if not _try_lock(lock, fcntl.LOCK_SH):
            return lock.read() or None
    return None


@contextmanager
def _running(folder: Path, port: int, keep: bool, parameters: Mapping[str, str]) -> Iterator[LocalStack]:
    endpoint = f"http://{HOST}:{port}"
    with emulator(folder, port, keep) as process:
        session = session_for(endpoint)
        deploy(session, parameters)
        yield LocalStack(endpoint, session, StackClient(session, STACK_NAME), process)


def _resume(stack: LocalStack, port: int) -> None:
    """No attempt or erasure survives a restart, so the sweep need not wait for their leases."""
    table = StateTable(stack.session.resource("dynamodb").Table(stack.client.outputs["Table"]))
    claimed, half_erased = list(table.claimed(sys.maxsize)), list(table.half_erased(sys.maxsize))
    for id in claimed:
        table.change_document(id, _interrupted)
    for id in half_erased:
        table.erasures.begin(id, lease_until=0)
    begin_work(port)
    usual = load_template()["Parameters"]["ReprocessBudget"]["Default"]
    Operations(stack.client).reprocess(SweepRequest(budget=len(claimed) + len(half_erased) + usual))


def _interrupted(document: DocumentItem | None) -> DocumentItem | None:
    """A stop is no fault of the document, so however many there are, they do not use up its tries."""
    expired = claims.expire(document)
    return expired and expired.model_copy(update={"failures": 0})


def _try_lock(file: IO[str], kind: int) -> bool:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
