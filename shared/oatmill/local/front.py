"""Gives the emulated gateway, which lives under a long path, an address of its own."""

import http.client
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote, urlsplit

from oatmill.cloud.admin.client import StackError
from oatmill.local.emulator import HOST

# These describe one connection, or are written afresh for the next.
_NOT_FORWARDED = {"connection", "content-length", "date", "expect", "host", "server", "transfer-encoding"}
_PRINTABLE = bytes(range(33, 127))


class Front(ThreadingHTTPServer):
    request_queue_size = 128
    gateway = ""  # the stage's address on the emulator

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.server_port}/"

    @contextmanager
    def forwarding(self, gateway: str) -> Iterator[None]:
        self.gateway = gateway
        threading.Thread(target=self.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            self.shutdown()


def open_front(port: int) -> Front:
    """Take the port, so that a clash shows before the stack has started."""
    try:
        return Front((HOST, port), _Forwarder)
    except OSError as error:
        raise StackError(f"Cannot use port {port}: {error.strerror}. Choose another with --port.") from None


class _Forwarder(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Front

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """An address may hold a password."""

    def _forward(self) -> None:
        gateway = urlsplit(self.server.gateway)
        headers = {name: value for name, value in self.headers.items() if name.lower() not in _NOT_FORWARDED}
        path = gateway.path + "/" + quote(self.path.encode("latin-1"), _PRINTABLE).lstrip("/")
        try:
            with closing(http.client.HTTPConnection(gateway.netloc)) as connection:
                connection.request(self.command, path, self._body(), headers)
                reply = connection.getresponse()
                content = reply.read()
        except ValueError:
            return self.send_error(400, "The request's headers or framing are malformed")
        except (OSError, http.client.HTTPException):
            return self.send_error(502, "The emulator did not answer")
        self.send_response(reply.status)
        for name, value in reply.getheaders():
            if name.lower() not in _NOT_FORWARDED:
                self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)
        return None

    def __getattr__(self, name: str) -> Callable[[], None]:
        """The server looks up `do_<method>`, and every method is the gateway's to answer."""
        if name.startswith("do_"):
            return self._forward
        raise AttributeError(name)

    def _body(self) -> bytes:
        if "chunked" not in self.headers.get("Transfer-Encoding", "").lower():
            return self.rfile.read(max(0, int(self.headers.get("Content-Length", 0))))
        body = bytearray()
        while (size := int(self.rfile.readline().partition(b";")[0], 16)) > 0:
            body += self.rfile.read(size)
            self.rfile.readline()
        while self.rfile.readline().strip():  # trailers
            pass
        return bytes(body)
