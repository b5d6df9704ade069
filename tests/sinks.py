"""Something for each sink to send to, on loopback.

Each is a context manager with `address`, `down` and `up`.
"""

import ctypes
import json
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import time
from base64 import b64encode
from contextlib import closing
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import confluent_kafka
from kafka import KafkaConsumer, TopicPartition
from pg8000.exceptions import Error
from pg8000.native import Connection
from standardwebhooks import Webhook

SECRET = f"whsec_{b64encode(b'a secret that signs only in tests').decode()}"
PASSWORD = "p@ss/w:rd#1+ é"
PATIENCE_SECONDS = 120


class Request(NamedTuple):
    path: str
    headers: dict
    body: bytes


class Receiver:
    """Takes webhooks. `answers` are the statuses and headers of the next requests; after them it says 204."""

    def __init__(self, tls=None):
        self.requests, self.taken, self.answers = [], [], []
        self.is_up, self._tls = True, tls

    def __enter__(self):
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["content-length"]))
                request = Request(self.path, {k.lower(): v for k, v in self.headers.items()}, body)
                status, headers = receiver.answers.pop(0) if receiver.answers else (204, {})
                receiver.requests.append(request)
                if status < 300:
                    receiver.taken.append(request)
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()

            def log_message(self, *arguments):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        # While it is down it hangs up at once, but keeps its port from other tests.
        self._server.verify_request = lambda *_: self.is_up
        if self._tls:
            self._server.socket = self._tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"http{'s' * bool(self._tls)}://127.0.0.1:{self._server.server_port}/hook"
        self.address = f"{self.url}#{SECRET}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()

    def down(self):
        self.is_up = False

    def up(self):
        self.is_up = True

    def messages(self, secret=SECRET):
        """The bodies that it took, in order, each with its signature checked."""
        for _, headers, body in (taken := list(self.taken)):
            # Not `verify`, which refuses what came over five minutes ago.
            sent = datetime.fromtimestamp(int(headers["webhook-timestamp"]), UTC)
            signature = Webhook(secret).sign(headers["webhook-id"], sent, body.decode())
            assert signature in headers["webhook-signature"].split()
        return [json.loads(request.body) for request in taken]


def postgres_programs():
    """The folder of PostgreSQL's server programs, or None."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(found).resolve().parent if found else None


class Postgres:
    """A real server in a folder of its own. `tls` is a certificate and its key, as PEM."""

    def __init__(self, tls=None):
        self._tls, self._process, self._reservation = tls, None, socket.socket()
        # The server refuses to run as root.
        nobody = pwd.getpwnam("nobody")
        is_root = os.geteuid() == 0
        self._account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []} if is_root else {}

    def __enter__(self):
        # Not under pytest's folders, which only their owner may enter.
        self.folder = Path(tempfile.mkdtemp(prefix="oatmill-postgres-", dir="/tmp"))
        try:
            self._create()
            self.up()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        self.down()
        self._reservation.close()
        shutil.rmtree(self.folder)

    def _create(self):
        files = {"password": PASSWORD, **dict(zip(("tls.crt", "tls.key"), self._tls or (), strict=False))}
        for name, text in files.items():
            (self.folder / name).write_text(text, encoding="utf-8")
            (self.folder / name).chmod(0o600)
        if self._account:
            for path in (self.folder, *self.folder.iterdir()):
                os.chown(path, self._account["user"], self._account["group"])
        options = ["--username=oatmill", "--pwfile=password", "--auth=scram-sha-256", "--encoding=UTF8"]
        command = [postgres_programs() / "initdb", *options, "--no-locale", "--no-sync", "data"]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True, **self._account)
        # Bound but not listening, it keeps the port from others while the server is down.
        self._reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._reservation.bind(("127.0.0.1", 0))
        self.port = self._reservation.getsockname()[1]
        self.address = f"postgresql://oatmill:{quote(PASSWORD, safe='')}@127.0.0.1:{self.port}/postgres"

    def up(self):
        settings = ["listen_addresses=127.0.0.1", f"port={self.port}", "fsync=off"]
        settings += [f"unix_socket_directories={self.folder}"]
        if self._tls:
            settings += ["ssl=on", "ssl_cert_file=../tls.crt", "ssl_key_file=../tls.key"]
        command = [postgres_programs() / "postgres", "-D", "data", *(f"--{one}" for one in settings)]
        with (self.folder / "log").open("ab") as log:
            self._process = subprocess.Popen(command, cwd=self.folder, stderr=log, **self._account)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                return self.connect().close()
            except (Error, OSError):
                is_starting = self._process.poll() is None and time.monotonic() < deadline
                assert is_starting, (self.folder / "log").read_text()
                time.sleep(0.05)

    def down(self):
        if self._process:
            self._process.send_signal(signal.SIGINT)
            self._process.wait(PATIENCE_SECONDS)
            self._process = None

    def connect(self):
        return Connection("oatmill", "127.0.0.1", "postgres", self.port, PASSWORD, ssl_context=False)

    def query(self, sql, **parameters):
        with closing(self.connect()) as connection:
            rows = connection.run(sql, **parameters) or []
            names = [column["name"] for column in connection.columns or []]
            return [dict(zip(names, row, strict=True)) for row in rows]

    def rows(self):
        """The table's rows by their sha1hex."""
        if not self.query("SELECT to_regclass('pdftotext')::text AS name")[0]["name"]:
            return {}
        return {row["sha1hex"]: row for row in self.query("SELECT * FROM pdftotext")}


class Kafka:
    """librdkafka's mock cluster, in this process. A partition keeps only its newest 5 MB."""

    TOPIC, PARTITIONS = "documents", 4
    _PRODUCE = 0

    def __enter__(self):
        self._library = ctypes.CDLL(_librdkafka())
        for name in ("conf_new", "new", "mock_cluster_new"):
            getattr(self._library, f"rd_kafka_{name}").restype = ctypes.c_void_p
        self._library.rd_kafka_mock_cluster_bootstraps.restype = ctypes.c_char_p
        config = ctypes.c_void_p(self._library.rd_kafka_conf_new())
        self._library.rd_kafka_conf_set(config, b"log_level", b"0", None, ctypes.c_size_t(0))
        self._client = ctypes.c_void_p(self._library.rd_kafka_new(0, config, None, ctypes.c_size_t(0)))
        self._cluster = ctypes.c_void_p(self._library.rd_kafka_mock_cluster_new(self._client, 1))
        self._mock("topic_create", self.TOPIC.encode(), self.PARTITIONS, 1)
        self.broker = self._mock("cluster_bootstraps").decode()
        self.address = f"kafka://{self.broker}/{self.TOPIC}"
        return self

    def __exit__(self, *error):
        self._mock("cluster_destroy")
        self._library.rd_kafka_destroy(self._client)

    def _mock(self, name, *arguments):
        return getattr(self._library, f"rd_kafka_mock_{name}")(self._cluster, *arguments)

    def down(self):
        self._mock("broker_set_down", 1)

    def up(self):
        self._mock("broker_set_up", 1)

    def refuse(self, *codes):
        """Answer the next messages with these error codes."""
        errors = (ctypes.c_int * len(codes))(*codes)
        self._mock("push_request_errors_array", self._PRODUCE, ctypes.c_size_t(len(codes)), errors)

    def records(self):
        """Each record's partition, key and value, read by kafka-python. A partition's are in order."""
        partitions = [TopicPartition(self.TOPIC, number) for number in range(self.PARTITIONS)]
        consumer = KafkaConsumer(bootstrap_servers=self.broker, fetch_max_wait_ms=20, api_version=(2, 1))
        with closing(consumer):
            consumer.assign(partitions)
            consumer.seek_to_beginning()
            ends = {one: consumer.end_offsets([one])[one] for one in partitions}
            found, deadline = [], time.monotonic() + PATIENCE_SECONDS
            while any(consumer.position(one) < end for one, end in ends.items()):
                assert time.monotonic() < deadline, "The topic was not read to its end."
                found += [record for batch in consumer.poll(100).values() for record in batch]
        return [(one.partition, one.key.decode(), one.value and json.loads(one.value)) for one in found]

    def rows(self):
        """What compaction would leave: the newest value of each key, but for tombstones."""
        newest = {key: value for _, key, value in self.records()}
        return {key: value for key, value in newest.items() if value is not None}


def _librdkafka():
    """The wheel's copy, which is beside its package on Linux and inside it on macOS."""
    packages = Path(confluent_kafka.__file__).parents[1]
    return str(next(packages.glob("confluent_kafka*/**/librdkafka*")))
