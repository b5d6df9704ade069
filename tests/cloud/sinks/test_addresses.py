import subprocess
import sys
import traceback

import pytest

from oatmill.cloud.sinks import parse_sink, parse_sinks
from oatmill.errors import InvalidOption
from tests.sinks import SECRET


@pytest.mark.parametrize(
    ("address", "label"),
    [
        (f"https://u:hunter2@a.test/hunter2?token=hunter2#{SECRET}", "https://a.test"),
        (f"http://127.0.0.1:9000/hook#secret={SECRET}", "http://127.0.0.1:9000"),
        (" HTTP://[::1]:9000 ", "http://[::1]:9000"),
        ("http://localhost/hook", "http://localhost"),
        ("postgres://u:hunter2@a.test/papers?sslmode=require", "postgresql://a.test:5432/papers"),
        ("postgresql://u:hunter2@/papers?host=/run/db&port=1", "postgresql:///run/db:1/papers"),
        ("kafka://u:hunter2@b.test:1,a.test/papers", "kafka://a.test:9092,b.test:1/papers"),
    ],
)
def test_label_has_no_secret(address, label):
    assert parse_sink(address).label == label


@pytest.mark.parametrize(
    ("address", "remedy"),
    [
        ("hunter2", "https://"),
        ("mysql://u:hunter2@a.test/db", "postgresql://"),
        ("http://a.test/hunter2", "Use https://"),
        ("http://127.0.0.1.a.test/hunter2", "Use https://"),
        ("http://127.0.0.1:hunter2@a.test/", "Use https://"),
        ("https:///hunter2", "https://HOST"),
        ("https://a.test/#hunter2", "openssl"),
        ("https://a.test/#whsec_hunter2aa", "openssl"),
        ("https://a.test/?secret=whsec_hunter2", "after a #"),
        ("https://a.test/hunter2\r\nHost: b", "Percent-encode"),
        ("postgresql://u:hunter2/x@a.test/db", "Percent-encode"),
        ("postgresql://u:1/hunter2@a.test/db", "Percent-encode"),
        ("postgresql://u:1#hunter2@a.test/db", "Percent-encode"),
        ("postgresql://u:1?hunter2@a.test/db", "sslmode"),
        ("postgresql://u:[hunter2]@a.test:99999/db", "port"),
        ("postgresql://u:hunter2@a.test/db?port=x", "HOST:PORT"),
        ("postgresql://u:hunter2@a.test/db?sslmode=yes", "verify-full"),
        ("postgresql://u:hunter2@/db", "HOST:PORT"),
        ("kafka://u:hunter2@a.test", "TOPIC"),
        ("kafka://u:hunter2@a.test/a/b", "TOPIC"),
        ("kafka://u:hunter2@a.test/t?acks=0", "security.protocol"),
        ("kafka://u:hunter2@a.test/t?sasl.mechanism=hunter2", "SCRAM-SHA-512"),
        ("kafka://u:hunter2@a.test/t?security.protocol=SSL", "SASL_SSL"),
        ("kafka://a.test/t?sasl.password=hunter2", "a user and a password"),
        ("kafka://u:hunter2@a.test/t?message.max.bytes=1MB", "number"),
    ],
)
def test_wrong_address_gets_a_remedy_and_is_not_repeated(address, remedy):
    with pytest.raises(InvalidOption) as caught:
        parse_sink(address)
    assert remedy in caught.value.remedy
    assert "hunter2" not in "".join(traceback.format_exception(caught.value))


def test_name_outlasts_a_new_secret_and_tells_places_apart():
    def name(address):
        return parse_sink(address).name

    assert name("postgres://a:old@a.test/db") == name("postgresql://b:new@a.test:5432/db?sslmode=require")
    assert name("kafka://a:old@a.test/t") == name("kafka://a.test/t?sasl.username=a&sasl.password=new")
    assert name("https://a.test/hook") == name(f"https://a.test/hook#{SECRET}")
    assert name("https://a.test/hook") != name("https://a.test/hook?team=2")
    assert name("postgres://a.test/db") != name("postgres://a.test/other")


@pytest.mark.parametrize(
    "secret", ['["https://a.test", 7, "kafka://a.test/t"]', "https://a.test\n7\n\nkafka://a.test/t\n"]
)
def test_one_wrong_address_leaves_the_others(secret):
    sinks, (fault,) = parse_sinks(secret)
    assert [sink.label for sink in sinks.values()] == ["https://a.test", "kafka://a.test:9092/t"]
    assert fault.startswith("Address 2: ")


@pytest.mark.parametrize("secret", ['["https://a.test",]', '{"sink": "https://a.test"}'])
def test_secret_that_is_no_list_is_not_taken_for_an_empty_one(secret):
    with pytest.raises(InvalidOption, match="no JSON list"):
        parse_sinks(secret)


def test_no_client_is_imported_until_it_sends():
    code = (
        "import sys, functions.deliver.handler, oatmill.cloud.sinks as sinks;"
        "sinks.parse_sinks('https://a.test\\npostgres://a.test\\nkafka://a.test/t');"
        "assert not {'pg8000', 'confluent_kafka', 'standardwebhooks'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=__file__.rpartition("/tests/")[0])
