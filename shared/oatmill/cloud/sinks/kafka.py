"""A Kafka topic that has each file's row under its `sha1hex`."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from oatmill.cloud.sinks.address import Address, Host
from oatmill.cloud.sinks.interface import CONNECT_SECONDS, Row, RowSink, SinkError, Text
from oatmill.errors import InvalidOption

if TYPE_CHECKING:
    from confluent_kafka import Producer

DEFAULT_PORT = 9092
ACKNOWLEDGE_SECONDS = 15
# The default is just under a broker's own. The most is what the function's memory allows.
DEFAULT_MESSAGE_BYTES, MIN_MESSAGE_BYTES, MAX_MESSAGE_BYTES = 1_000_000, 1000, 32 << 20
# As many keys of the greatest length fit any usual broker.
ABRIDGED_KEYS = 100

# librdkafka's own names. Its other settings could weaken delivery, or load and run programs.
_SETTINGS = (
    "security.protocol",
    "sasl.mechanism",
    "sasl.username",
    "sasl.password",
    "ssl.ca.location",
    "ssl.ca.pem",
    "ssl.certificate.location",
    "ssl.certificate.pem",
    "ssl.key.location",
    "ssl.key.pem",
    "ssl.key.password",
    "compression.type",
    "message.max.bytes",
)
_CHOICES = {
    "security.protocol": ("PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"),
    "sasl.mechanism": ("PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"),
    "compression.type": ("none", "gzip", "snappy", "lz4", "zstd"),
}
_PRODUCER = {
    "client.id": "oatmill",
    "acks": "all",
    "max.in.flight": 1,
    "linger.ms": 0,
    "message.timeout.ms": ACKNOWLEDGE_SECONDS * 1000,
    # A key goes to the partition that Java's client would choose.
    "partitioner": "murmur2_random",
    "enable.metrics.push": False,
    "log_level": 0,
}
_TOPIC = re.compile(r"/([A-Za-z0-9._-]{1,249})")


class KafkaSink(RowSink):
    def __init__(self, address: Address) -> None:
        given = address.settings(_SETTINGS)
        if not address.hosts or not (topic := _TOPIC.fullmatch(address.path)):
            raise InvalidOption(
                "A kafka address needs a host and a topic.",
                "Write it as kafka://HOST:PORT/TOPIC, with letters, digits, '.', '_' and '-' in the topic.",
            )
        self._topic = topic[1]
        brokers = ",".join(sorted(str(Host(name, port or DEFAULT_PORT)) for name, port in address.hosts))
        super().__init__("kafka", f"kafka://{brokers}/{self._topic}")
        self._max_bytes = _message_bytes(given.get("message.max.bytes", str(DEFAULT_MESSAGE_BYTES)))
        self.config: dict[str, Any] = {
            **_PRODUCER,
            **_with_security(given, address),
            "bootstrap.servers": brokers,
            "message.max.bytes": self._max_bytes,
        }
        self._producer: Producer | None = None

    def put(self, row: Row, text: Text | None) -> None:
        for value in self._values(row, text):
            if self._produce(row.sha1hex, json.dumps(value, ensure_ascii=False).encode(errors="replace")):
                return
        raise SinkError("The broker refuses even a row without its text as too large.")

    def delete(self, sha1hex: str, id: str) -> None:
        if not self._produce(sha1hex, None):
            raise SinkError("The broker refuses even a tombstone as too large.")

    def close(self) -> None:
        if self._producer is not None:
            # What is still unsent must not follow a newer row.
            self._producer.purge()
            self._producer = None

    def _values(self, row: Row, text: Text | None) -> Iterator[dict[str, Any]]:
        """Yield ever smaller forms of the row."""
        value = {**asdict(row), "text": None, "text_pointer": None}
        if text and text.size <= self._max_bytes:
            yield value | {"text": text.file.read().decode(errors="replace")}
        if text:
            value["text_pointer"] = {"export": text.export, "urls": text.urls}
        yield value
        yield value | {"metadata": None, "keys": row.keys[:ABRIDGED_KEYS], "abridged": True}

    def _produce(self, key: str, value: bytes | None) -> bool:
        """Wait until all replicas have it. Returns False if it is too large."""
        from confluent_kafka import KafkaError, KafkaException

        reports: list[KafkaError | None] = []
        try:
            producer = self._connected()
            producer.produce(self._topic, value, key, on_delivery=lambda error, _: reports.append(error))
            producer.flush(ACKNOWLEDGE_SECONDS + 2)
        except KafkaException as refusal:
            reports.append(refusal.args[0])
        error = reports[0] if reports else KafkaError(KafkaError._MSG_TIMED_OUT)
        if error is None:
            return True
        if error.code() in (KafkaError.MSG_SIZE_TOO_LARGE, KafkaError.RECORD_LIST_TOO_LARGE):
            return False
        self.close()
        raise SinkError(f"Kafka did not take the message: {error.name()}.")

    def _connected(self) -> "Producer":
        from confluent_kafka import KafkaException, Producer

        if self._producer is None:
            causes: set[str] = set()
            producer = Producer({**self.config, "error_cb": lambda error: causes.add(error.name())})
            try:
                # A message would wait its whole time for a broker that is down.
                producer.list_topics(self._topic, timeout=CONNECT_SECONDS)
            except KafkaException as error:
                producer.poll(0)
                named = ", ".join(sorted({*causes, error.args[0].name()}))
                raise SinkError(f"No Kafka broker can be reached: {named}.") from None
            self._producer = producer
        return self._producer


def _message_bytes(given: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", given) or not MIN_MESSAGE_BYTES <= int(given) <= MAX_MESSAGE_BYTES:
        raise InvalidOption(
            "A kafka address has a wrong message.max.bytes.",
            f"Give a number from {MIN_MESSAGE_BYTES} to {MAX_MESSAGE_BYTES}.",
        )
    return int(given)


def _with_security(given: dict[str, str], address: Address) -> dict[str, str]:
    """Check the settings and fill them in. A login or a certificate turns TLS on, unless they say not."""
    login = {"sasl.username": address.user, "sasl.password": address.password}
    settings = {name: value for name, value in login.items() if value} | given
    has_login = any(name.startswith("sasl.") for name in settings)
    has_tls = any(name.startswith("ssl.") for name in settings)
    settings.setdefault("security.protocol", "SASL_SSL" if has_login else "SSL" if has_tls else "PLAINTEXT")
    if has_login:
        settings.setdefault("sasl.mechanism", "PLAIN")
    for name in _CHOICES.keys() & settings.keys():
        choices = {choice.lower(): choice for choice in _CHOICES[name]}
        if settings[name].lower() not in choices:
            raise InvalidOption(
                f"A kafka address has an unknown {name}.", f"Use one of {', '.join(_CHOICES[name])}."
            )
        settings[name] = choices[settings[name].lower()]
    uses_sasl = settings["security.protocol"].startswith("SASL")
    if (has_login or uses_sasl) and not (uses_sasl and all(map(settings.get, login))):
        raise InvalidOption(
            "A kafka address has only part of what SASL needs.",
            "Give a user and a password, and a security.protocol of SASL_SSL or SASL_PLAINTEXT.",
        )
    return settings
