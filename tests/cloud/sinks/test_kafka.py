from contextlib import closing
from dataclasses import asdict
from urllib.parse import quote

import pytest
from confluent_kafka import KafkaError, Producer
from kafka.partitioner import murmur2

from oatmill.cloud.sinks import kafka as module
from oatmill.cloud.sinks import parse_sink
from oatmill.cloud.sinks.interface import SinkError
from tests.cloud.sinks.post import ROW, row, text

POINTER = {"export": "text", "urls": ["s3://results/document.txt"]}


def put(address, content, one=ROW):
    with closing(parse_sink(address)) as sink:
        sink.put(one, text(content))


def test_row_and_tombstone_go_to_the_partition_that_java_would_choose(kafka):
    keys = [digit * 40 for digit in "0123456789"]
    with closing(parse_sink(kafka.address)) as sink:
        for key in keys:
            sink.put(row(sha1hex=key), text("Oats\0 麦"))
            sink.delete(key, ROW.id)
    records = kafka.records()
    for key in keys:
        partition = (murmur2(key.encode()) & 0x7FFFFFFF) % kafka.PARTITIONS
        value = asdict(row(sha1hex=key)) | {"text": "Oats\0 麦", "text_pointer": None}
        assert [one for one in records if one[1] == key] == [(partition, key, value), (partition, key, None)]


@pytest.mark.parametrize(
    ("content", "query", "fits"),
    [
        ("a" * 990_000, "", True),
        ("a" * 1_000_001, "", False),
        ("\n" * 600_000, "", False),
        ("a" * 1_000_001, "?message.max.bytes=2000000", True),
    ],
    ids=["under", "over", "over-once-escaped", "higher-limit"],
)
def test_text_over_the_limit_becomes_a_pointer(kafka, content, query, fits):
    put(kafka.address + query, content)
    ((_, _, value),) = kafka.records()
    assert (value["text"], value["text_pointer"]) == ((content, None) if fits else (None, POINTER))


def test_text_that_the_broker_refuses_becomes_a_pointer(kafka):
    kafka.refuse(KafkaError.MSG_SIZE_TOO_LARGE)
    put(kafka.address, "Oats")
    assert kafka.rows() == {ROW.sha1hex: asdict(ROW) | {"text": None, "text_pointer": POINTER}}


def test_row_with_too_many_keys_is_abridged_and_says_so(kafka):
    put(kafka.address, "Oats", row(keys=[f"{number:01000}" for number in range(1100)]))
    (value,) = kafka.rows().values()
    assert (len(value["keys"]), value["abridged"], value["text_pointer"]) == (100, True, POINTER)


def test_other_refusal_is_a_failure(kafka):
    kafka.refuse(KafkaError.TOPIC_AUTHORIZATION_FAILED)
    with pytest.raises(SinkError, match="TOPIC_AUTHORIZATION_FAILED"):
        put(kafka.address, "Oats")
    assert kafka.records() == []


@pytest.mark.parametrize("query", ["", "?security.protocol=ssl"], ids=["down", "no-tls"])
def test_broker_that_is_down_or_lacks_tls_gets_nothing(kafka, monkeypatch, query):
    monkeypatch.setattr(module, "CONNECT_SECONDS", 0.3)
    if not query:
        kafka.down()
    with pytest.raises(SinkError, match="No Kafka broker"):
        put(kafka.address + query, "Oats")
    kafka.up()
    assert kafka.records() == []


@pytest.mark.parametrize(
    ("login", "query", "expected"),
    [
        ("", "", ("PLAINTEXT", None, None)),
        ("", "ssl.ca.pem={root}", ("SSL", None, None)),
        ("u:p%40+s@", "", ("SASL_SSL", "PLAIN", "p@+s")),
        (
            "",
            "sasl.username=u&sasl.password=a+b&sasl.mechanism=scram-sha-512",
            ("SASL_SSL", "SCRAM-SHA-512", "a+b"),
        ),
        ("u:p@", "security.protocol=sasl_plaintext", ("SASL_PLAINTEXT", "PLAIN", "p")),
    ],
)
def test_security_settings_are_ones_that_the_client_takes(certificate, login, query, expected):
    config = parse_sink(f"kafka://{login}127.0.0.1/t?{query.format(root=quote(certificate[0]))}").config
    assert tuple(map(config.get, ("security.protocol", "sasl.mechanism", "sasl.password"))) == expected
    # The mock cluster has neither TLS nor SASL. With no broker, the client only checks its settings.
    assert len(Producer(config | {"bootstrap.servers": ""})) == 0
