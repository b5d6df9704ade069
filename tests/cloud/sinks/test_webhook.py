import hmac
import socket
import ssl
import time
from base64 import b64decode, b64encode
from email.utils import formatdate

import pytest
from standardwebhooks import Webhook

from oatmill.cloud.sinks import parse_sink, webhook
from oatmill.cloud.sinks.interface import Message, SinkError
from tests.sinks import SECRET, Receiver

MESSAGE = Message("msg_1", "upload.ended", "2026-01-05T09:30:00Z", {"filename": "Ernte für 麦.pdf"})
OTHER_SECRET = f"whsec_{b64encode(bytes(range(224, 256))).decode()}"


def send(address):
    parse_sink(address).send(MESSAGE, "")


def test_message_is_signed_as_specified_and_the_secret_is_not_sent(receiver):
    send(receiver.address)
    ((path, headers, body),) = receiver.requests
    signed = f"msg_1.{headers['webhook-timestamp']}.".encode() + body
    signature = b64encode(hmac.digest(b64decode(SECRET[6:]), signed, "sha256")).decode()
    assert (headers["webhook-id"], headers["webhook-signature"]) == ("msg_1", f"v1,{signature}")
    assert Webhook(SECRET).verify(body, headers) == {
        "type": "upload.ended",
        "timestamp": "2026-01-05T09:30:00Z",
        "data": MESSAGE.data,
    }
    assert (path, headers["content-type"]) == ("/hook", "application/json")
    assert SECRET[6:] not in str(receiver.requests)


def test_two_secrets_both_sign_while_one_replaces_the_other(receiver):
    send(f"{receiver.address},{OTHER_SECRET}")
    assert receiver.messages(SECRET) == receiver.messages(OTHER_SECRET) != []


def test_login_and_query_are_sent(receiver):
    send(receiver.address.replace("//", "//miller:p%40ss@").replace("#", "?team=a%20b#"))
    ((path, headers, _),) = receiver.requests
    assert (path, headers["authorization"]) == ("/hook?team=a%20b", "Basic bWlsbGVyOnBAc3M=")


def test_redirect_is_a_failure_and_is_not_followed(receiver):
    receiver.answers = [(307, {"location": f"{receiver.url}/elsewhere"})]
    with pytest.raises(SinkError, match="307"):
        send(receiver.address)
    assert len(receiver.requests) == 1


@pytest.mark.parametrize(
    ("status", "retry_after", "seconds"),
    [(500, "", 0), (404, "", 0), (429, "", 5), (429, "soon", 5), (503, "120", 120), (410, "", 3600)],
)
def test_receiver_may_ask_to_be_left_alone(receiver, status, retry_after, seconds):
    receiver.answers = [(status, {"retry-after": retry_after} if retry_after else {})]
    with pytest.raises(SinkError, match=str(status)) as caught:
        send(receiver.address)
    assert caught.value.retry_after == seconds


def test_retry_after_may_be_a_date(receiver):
    receiver.answers = [(429, {"retry-after": formatdate(time.time() + 3000, usegmt=True)})]
    with pytest.raises(SinkError) as caught:
        send(receiver.address)
    assert 2000 < caught.value.retry_after <= 3000


def test_silent_receiver_is_given_up_without_naming_its_path(monkeypatch):
    monkeypatch.setattr(webhook, "ANSWER_SECONDS", 0.1)
    with (
        socket.create_server(("127.0.0.1", 0)) as silent,
        pytest.raises(SinkError, match="Timeout") as caught,
    ):
        send(f"http://127.0.0.1:{silent.getsockname()[1]}/hunter2#{SECRET}")
    assert "hunter2" not in str(caught.value)


def test_certificate_is_verified(certificate, tmp_path, monkeypatch):
    (pem := tmp_path / "tls.pem").write_text("".join(certificate))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    with Receiver(context) as receiver:
        with pytest.raises(SinkError, match="SSLError"):
            send(receiver.address)
        monkeypatch.setenv("SSL_CERT_FILE", str(pem))
        send(receiver.address)
        assert len(receiver.messages()) == 1
