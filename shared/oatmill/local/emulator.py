"""Starts and stops ministack on the loopback address, and keeps real AWS credentials away from it."""

import http.client
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http import HTTPStatus
from pathlib import Path
from typing import IO

import boto3
import botocore.session
from botocore.config import Config

from oatmill.cloud.admin.client import StackError
from oatmill.local.durability import BEGIN_PATH, WRITE_FAILED
from oatmill.local.leftovers import FOLDER_VARIABLE, clear_leftovers, make_scratch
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
    """Run the emulator, with its log in `folder`, and its data too if that is to be kept.

    Raises OSError if it has stopped because it could not write that data.
    """
    with (folder / "emulator.log").open("w+b") as log:
        process = subprocess.Popen(
            [sys.executable, "-m", "oatmill.local.host"],
            env=_environment(folder, port, keep) | {"TMPDIR": str(make_scratch(folder))},
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
        )
        try:
            _await_port(process, port, log)
            yield process
        finally:
            try:
                process.communicate()  # closes its input, which is the sign to stop
            finally:
                clear_leftovers(folder)
            if (number := process.returncode - WRITE_FAILED) > 0:
                raise OSError(number, os.strerror(number))


def begin_work(port: int) -> None:
    """Have a kept emulator save the stack that is deployed, and start on its queues."""
    with closing(http.client.HTTPConnection(HOST, port)) as connection:
        connection.request("POST", BEGIN_PATH)
        if connection.getresponse().status != HTTPStatus.NO_CONTENT:
            raise StackError("The emulator could not save the stack. See emulator.log in its folder.")


def _environment(folder: Path, port: int, keep: bool) -> dict[str, str]:
    return {
        **{name: value for name, value in os.environ.items() if name.startswith(_INHERITED)},
        MODEL_VARIABLE: str(model_folder()),
        FOLDER_VARIABLE: str(folder),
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


def _await_port(process: "subprocess.Popen[bytes]", port: int, log: IO[bytes]) -> None:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex((HOST, port)) == 0:
                return
        time.sleep(0.05)
    log.seek(0)
    ending = "\n".join(log.read().decode(errors="replace").splitlines()[-10:])
    raise StackError(f"The emulator did not start. Its log ends:\n{ending}")
