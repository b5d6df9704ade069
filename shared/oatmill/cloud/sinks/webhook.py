"""Messages over HTTP, signed as Standard Webhooks specifies."""

import json
import re
from base64 import b64decode, b64encode
from contextlib import suppress
from datetime import UTC, datetime
from ipaddress import ip_address
from urllib.parse import unquote

from oatmill.cloud.sinks.address import Address
from oatmill.cloud.sinks.interface import CONNECT_SECONDS, Message, MessageSink, SinkError
from oatmill.errors import InvalidOption
from oatmill.version import __version__

# The least that the specification recommends.
ANSWER_SECONDS = 15
# How long a receiver is left alone that is overloaded and names no time, and one that says it is gone.
OVERLOADED_SECONDS, GONE_SECONDS = 5, 3600
_OVERLOADED = (429, 502, 504)
_SECRET = re.compile(r"(?:secret=)?(whsec_([A-Za-z0-9+/]+)=*)")


class WebhookSink(MessageSink):
    def __init__(self, address: Address) -> None:
        if len(address.hosts) != 1:
            raise InvalidOption("A webhook's address needs one host.", "Write it as https://HOST/PATH.")
        (host,) = address.hosts
        if address.scheme == "http" and not _is_loopback(host.name):
            raise InvalidOption(
                "A webhook may use plain HTTP on loopback only.", "Use https://, or http://127.0.0.1."
            )
        if "whsec_" in address.path + address.query + address.user + address.password:
            raise InvalidOption(
                "A webhook's signing secret is in a part of its address that would be sent.",
                "Put it at the end, after a #, as in https://HOST/PATH#whsec_...",
            )
        origin = f"{address.scheme}://{host}"
        # Many services put a token in the path or the query, so the label has neither.
        target = (address.path or "/") + f"?{address.query}" * bool(address.query)
        super().__init__("webhook", origin, target)
        self._url = origin + target
        self._secrets = [_secret(given) for given in unquote(address.fragment).split(",") if given]
        self.uses_stack_secret = not self._secrets
        self._headers = {"content-type": "application/json", "user-agent": f"oatmill/{__version__}"}
        if address.user or address.password:
            login = b64encode(f"{address.user}:{address.password}".encode()).decode()
            self._headers["authorization"] = f"Basic {login}"

    def send(self, message: Message, stack_secret: str) -> None:
        from standardwebhooks import Webhook

        body = json.dumps({"type": message.type, "timestamp": message.timestamp, "data": message.data})
        now = datetime.now(UTC)
        signatures = [Webhook(key).sign(message.id, now, body) for key in self._secrets or [stack_secret]]
        signed = {
            "webhook-id": message.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": " ".join(signatures),
        }
        status, retry_after = self._post(body.encode(), self._headers | signed)
        if status == 410:
            raise SinkError("The receiver answered 410: take its address out of the sinks.", GONE_SECONDS)
        if not 200 <= status < 300:
            pause = _seconds(retry_after) or OVERLOADED_SECONDS * (status in _OVERLOADED)
            raise SinkError(f"The receiver answered {status}.", pause)

    def _post(self, body: bytes, headers: dict[str, str]) -> tuple[int, str]:
        """Return the status and any Retry-After. The answer's body, which may be endless, is not read."""
        import urllib3

        timeout = urllib3.Timeout(connect=CONNECT_SECONDS, total=ANSWER_SECONDS)
        try:
            with urllib3.PoolManager(timeout=timeout, retries=False) as pool:
                answer = pool.request(
                    "POST", self._url, body=body, headers=headers, redirect=False, preload_content=False
                )
                answer.close()
        except urllib3.exceptions.HTTPError as error:
            # Its own message may quote the path.
            raise SinkError(f"The receiver gave no answer: {type(error).__name__}.") from None
        return answer.status, answer.headers.get("retry-after", "")


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _secret(given: str) -> str:
    if found := _SECRET.fullmatch(given):
        with suppress(ValueError):
            b64decode(found[2] + "==")
            return found[1]
    raise InvalidOption(
        "What follows the # in a webhook's address is no signing secret.",
        'Write whsec_ and then base64, as this does: echo "whsec_$(openssl rand -base64 32)"',
    )


def _seconds(retry_after: str) -> float:
    """Read a Retry-After, which is seconds or a date. Anything else counts as none."""
    from urllib3.exceptions import InvalidHeader
    from urllib3.util import Retry

    try:
        return Retry().parse_retry_after(retry_after)
    except (InvalidHeader, ValueError, OverflowError):
        return 0
