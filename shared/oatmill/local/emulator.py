"""Starts and stops ministack on the loopback address, and keeps real AWS credentials away from it."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import boto3
import botocore.session
from botocore.config import Config

from oatmill.cloud.admin.client import StackError
from oatmill.ocr.ppocr.model import MODEL_VARIABLE, model_folder

HOST = "127.0.0.1"
REGION = "us-east-1"
CREDENTIALS = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_DEFAULT_REGION": REGION}
START_SECONDS = 90

# The emulator and its functions get no other variable of the user's.
_INHERITED = ("PATH", "HOME", "LANG", "LC_", "PYTHONPATH", "LD_LIBRARY_PATH", "DYLD_", "TESSDATA_PREFIX")


def session_for(endpoint: str) -> boto3.Session:
    """Return a session that talks only to the emulator, whatever profile, endpoint or proxy is set."""
    core = botocore.session.Session(
        session_vars={
            "profile": (None, None, None, None),
            "config_file": (None, None, os.devnull, None),
            "credentials_file": (None, None, os.devnull, None),
        }
    )
    core.set_default_client_config(Config(proxies={}, use_fips_endpoint=False, use_dualstack_endpoint=False))
    create_client = core.create_client
    core.create_client = lambda *args, **kwargs: create_client(  # type: ignore[method-assign]
        *args, **{**kwargs, "endpoint_url": endpoint}
    )
    return boto3.Session("test", "test", region_name=REGION, botocore_session=core)


def free_port(preferred: int = 0) -> int:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((HOST, preferred))
        except OSError:
            probe.bind((HOST, 0))
        return int(probe.getsockname()[1])


@contextmanager
def emulator(folder: Path, port: int, keep: bool) -> Iterator["subprocess.Popen[bytes]"]:
    """Run the emulator, with its log in `folder`, and its data too if that is to be kept."""
    log = folder / "emulator.log"
    _move_queues(folder / "state", port)
    _return_messages(folder / "state" / "sqs.json")
    with (
        TemporaryDirectory(prefix="oatmill-", ignore_cleanup_errors=True) as scratch,
        log.open("wb") as output,
    ):
        process = subprocess.Popen(
            [sys.executable, "-m", "oatmill.local.host"],
            env=_environment(folder, port, keep) | {"TMPDIR": scratch},
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
        )
        try:
            _await_port(process, port, log)
            yield process
        finally:
            try:
                process.communicate()  # closes its input, which is the sign to stop
            finally:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)


def _move_queues(state: Path, port: int) -> None:
    """Saved queues are filed by their URLs, so on another port the emulator would never poll them."""
    queue_url = re.compile(rf"(?<=http://{re.escape(HOST)}:)\d+(?=/\d{{12}}/)".encode())
    for service in ("sqs", "lambda", "cloudformation"):
        path = state / f"{service}.json"
        if path.exists():
            draft = path.with_suffix(".moved")
            draft.write_bytes(queue_url.sub(str(port).encode(), path.read_bytes()))
            draft.replace(path)


def _return_messages(saved: Path) -> None:
    """Whoever had received a message is gone, so it need not wait out its visibility timeout."""
    if saved.exists():
        draft = saved.with_suffix(".returned")
        draft.write_bytes(re.sub(rb'(?<="visible_at":) ?[\d.]+', b" 0", saved.read_bytes()))
        draft.replace(saved)


def _environment(folder: Path, port: int, keep: bool) -> dict[str, str]:
    return {
        **{name: value for name, value in os.environ.items() if name.startswith(_INHERITED)},
        MODEL_VARIABLE: str(model_folder()),
        **CREDENTIALS,
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "AWS_EC2_METADATA_DISABLED": "true",
        "SAM_CLI_TELEMETRY": "0",
        "BIND_HOST": HOST,
        "MINISTACK_HOST": HOST,
        "GATEWAY_PORT": str(port),
        "AUTH": "true",  # enforces the functions' roles
        # Left alone, it opens further ports and removes the Docker containers it takes for its own.
        "IOT_MTLS_ENABLED": "0",
        "SFTP_ENABLED": "0",
        "DOCKER_HOST": "unix:///nonexistent",
        "PERSIST_STATE": str(int(keep)),
        "S3_PERSIST": str(int(keep)),
        "STATE_DIR": str(folder / "state"),
        "S3_DATA_DIR": str(folder / "s3"),
    }


def _await_port(process: "subprocess.Popen[bytes]", port: int, log: Path) -> None:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex((HOST, port)) == 0:
                return
        time.sleep(0.05)
    ending = "\n".join(log.read_text(errors="replace").splitlines()[-10:])
    raise StackError(f"The emulator did not start. Its log ends:\n{ending}")
