"""A PostgreSQL table with a row for each file."""

import codecs
import json
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from oatmill.cloud.sinks import postgres_table as table
from oatmill.cloud.sinks.address import Address, Host
from oatmill.cloud.sinks.interface import CONNECT_SECONDS, Row, RowSink, SinkError, Text
from oatmill.errors import InvalidOption

if TYPE_CHECKING:
    from pg8000.native import Connection

DEFAULT_PORT = 5432
# The server gives up on a statement a little before the client gives up on the server.
LOCK_SECONDS, STATEMENT_SECONDS, ANSWER_SECONDS = 5, 25, 30
# A text is sent in pieces of this size, which bounds the function's memory. Only the first is indexed.
PIECE_BYTES = 8 << 20

_SETTINGS = ("sslmode", "sslrootcert", "host", "port", "user", "password")
_SSL_MODES = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")
# The classes of SQLSTATE whose messages quote no value: connection, login, database, schema and server.
_QUOTABLE = ("08", "25", "28", "3D", "3F", "42", "53", "55", "57")
_PROGRAM_LIMIT_EXCEEDED = "54000"


class PostgresSink(RowSink):
    def __init__(self, address: Address) -> None:
        given = address.settings(_SETTINGS)
        name, port = address.hosts[0] if address.hosts else ("", None)
        name, given_port = given.get("host", unquote(name)), given.get("port", str(port or DEFAULT_PORT))
        if not name or len(address.hosts) > 1 or given_port not in map(str, range(1, 1 << 16)):
            raise InvalidOption(
                "A postgresql address needs one host and port.",
                "Write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE.",
            )
        self._host = Host(name, int(given_port))
        self._user = given.get("user", address.user) or "postgres"
        self._password = given.get("password", address.password)
        self._database = unquote(address.path[1:]) or self._user
        self._root_certificate = given.get("sslrootcert")
        self._ssl_mode = given.get("sslmode", "verify-full" if self._root_certificate else "prefer")
        if self._ssl_mode not in _SSL_MODES:
            raise InvalidOption(
                "A postgresql address has an unknown sslmode.", f"Use one of {', '.join(_SSL_MODES)}."
            )
        super().__init__("postgresql", f"postgresql://{self._host}/{self._database}")
        self._connection: Connection | None = None

    def put(self, row: Row, text: Text | None) -> None:
        values = _storable(asdict(row))
        values["metadata"] = None if row.metadata is None else json.dumps(values["metadata"])
        values["pdf_created"] = _moment(row.pdf_created)
        pieces = _pieces(text) if text else iter(())
        first = next(pieces, "") if text else None
        with self._transaction(row.sha1hex) as connection:
            _upsert(connection, values, first)
            for piece in pieces:
                connection.run(table.APPEND, sha1hex=row.sha1hex, piece=piece)

    def delete(self, sha1hex: str, id: str) -> None:
        with self._transaction(sha1hex) as connection:
            connection.run(table.DELETE, sha1hex=sha1hex, id=id)

    def close(self) -> None:
        from pg8000.exceptions import Error

        if self._connection is not None:
            with suppress(Error, OSError):
                self._connection.close()
            self._connection = None

    @contextmanager
    def _transaction(self, sha1hex: str) -> Iterator["Connection"]:
        from pg8000.exceptions import Error

        try:
            if is_new := self._connection is None:
                self._connection = self._connect()
            connection = self._connection
            # Local settings, unlike a session's, are safe behind a connection pooler.
            connection.run(
                f"BEGIN; SET LOCAL lock_timeout = '{LOCK_SECONDS}s'; "
                f"SET LOCAL statement_timeout = '{STATEMENT_SECONDS}s'; "
                f"SET LOCAL idle_in_transaction_session_timeout = '{ANSWER_SECONDS}s'"
            )
            if is_new:
                table.complete(connection)
            # A commit that its client gave up on must not land after this one.
            table.lock(connection, sha1hex)
            yield connection
            connection.run("COMMIT")
        except BaseException as error:
            self.close()
            if isinstance(error, Error | OSError):
                raise SinkError(_described(error)) from None
            raise

    def _connect(self) -> "Connection":
        from pg8000.native import Connection

        name, port = self._host
        connect = partial(
            Connection,
            self._user,
            password=self._password or None,
            database=self._database,
            application_name="oatmill",
            startup_params={"client_encoding": "UTF8"},
        )
        if name.startswith("/"):
            return connect(unix_sock=f"{name}/.s.PGSQL.{port}", ssl_context=False, timeout=ANSWER_SECONDS)
        context = self._ssl_context()
        channel = socket.create_connection((name, port), CONNECT_SECONDS)
        channel.settimeout(ANSWER_SECONDS)
        return connect(host=name, sock=channel, ssl_context=context)

    def _ssl_context(self) -> ssl.SSLContext | bool | None:
        """pg8000 takes False for no TLS, None for TLS if it is offered, and True for TLS unverified."""
        root = None if self._root_certificate == "system" else self._root_certificate
        if self._ssl_mode.startswith("verify") or (self._ssl_mode == "require" and root):
            is_inline = bool(root and root.startswith("-----BEGIN"))
            context = ssl.create_default_context(
                cafile=None if is_inline else root, cadata=root if is_inline else None
            )
            context.check_hostname = self._ssl_mode == "verify-full"
            return context
        return {"disable": False, "require": True}.get(self._ssl_mode)


def _upsert(connection: "Connection", values: dict[str, Any], text: str | None) -> None:
    """Index as much of the text's start as a tsvector holds, which only trying tells."""
    from pg8000.exceptions import DatabaseError

    indexed = len(text or "")
    connection.run("SAVEPOINT unwritten")
    while True:
        try:
            connection.run(table.UPSERT, **values, text=text, indexed=indexed)
            return
        except DatabaseError as error:
            if _fields(error).get("C") != _PROGRAM_LIMIT_EXCEEDED or not indexed:
                raise
        connection.run("ROLLBACK TO unwritten")
        indexed //= 2


def _pieces(text: Text) -> Iterator[str]:
    chunks = iter(partial(text.file.read, PIECE_BYTES), b"")
    return map(_storable, codecs.iterdecode(chunks, "utf-8", "replace"))


def _storable(value: Any) -> Any:
    """Make a space of NUL, which neither text nor JSONB can hold, and a ? of a lone surrogate."""
    if isinstance(value, str):
        return value.encode(errors="replace").decode().replace("\0", " ")
    if isinstance(value, dict):
        return {name: _storable(inner) for name, inner in value.items()}
    return list(map(_storable, value)) if isinstance(value, list) else value


def _moment(date: str | None) -> str | None:
    """Return a document's date in UTC, which one without a zone is taken to be in, or None if it is none."""
    try:
        moment = datetime.fromisoformat(date or "")
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC).isoformat()
    except (ValueError, OverflowError):
        return None


def _fields(error: BaseException) -> dict[str, str]:
    """Return the fields of the server's error, if it sent one."""
    return error.args[0] if error.args and isinstance(error.args[0], dict) else {}


def _described(error: BaseException) -> str:
    if not (fields := _fields(error)):
        return f"PostgreSQL cannot be reached: {error.__cause__ or error}."
    code = fields.get("C", "")
    return f"PostgreSQL answered SQLSTATE {code}" + f": {fields.get('M')}" * code.startswith(_QUOTABLE) + "."
