"""`oatmill redeliver` and `oatmill sinks`"""

from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from oatmill.cli.app import app
from oatmill.cloud.admin.client import StackClient
from oatmill.cloud.admin.erase import erase
from oatmill.cloud.sinks import parse_sink
from oatmill.cloud.sinks.signing import stack_secret
from tests.pdfs import text_pdf
from tests.sinks import SECRET

PDF = text_pdf()


@pytest.fixture
def outputs(world, post):
    dead = world.sqs.create_queue(QueueName="dead")["QueueUrl"]
    return {"Table": "table", "Sinks": "sinks", "Deliveries": post.url, "DeliveryDeadLetters": dead}


@pytest.fixture
def oatmill(world, outputs, monkeypatch):
    monkeypatch.setattr(
        StackClient, "on_aws", lambda _: SimpleNamespace(session=world.session, outputs=outputs)
    )
    return lambda *arguments: CliRunner().invoke(app, [*arguments, "--stack", "test"], catch_exceptions=False)


def drain(post):
    while records := post.queued():
        post.send(records)


def test_new_sinks_are_filled_without_a_scan(world, post, receiver, kafka, oatmill):
    for key, body in {"a.pdf": PDF, "copy.pdf": PDF, "broken.pdf": b"%PDF-1.7"}.items():
        world.process(key, body)
    world.process("refused.pdf", PDF, nonsense="1")
    post.send()
    post.use(receiver, kafka)
    calls = []
    world.before_call = calls.append
    assert oatmill("redeliver").output.startswith("Queued 3 for kafka-")
    drain(post)
    told = sorted((one["data"] for one in receiver.messages()), key=lambda data: data["key"])
    assert told == sorted(world.events("Upload Ended"), key=lambda data: data["key"])
    assert [value["keys"] for value in kafka.rows().values()] == [["a.pdf", "copy.pdf"]]
    assert "dynamodb.Query" in calls
    assert "dynamodb.Scan" not in calls


def test_one_document_goes_again_to_one_sink(world, post, receiver, kafka, oatmill):
    post.use(receiver, kafka)
    receipt = world.process("a.pdf", PDF)
    world.process("b.pdf", text_pdf(pages=[["Another file"]]))
    post.send()
    for subject, sink in ((receipt.id, "kafka"), ("a.pdf", kafka.address)):
        assert oatmill("redeliver", subject, "--sink", sink).exit_code == 0
    drain(post)
    assert (len(receiver.requests), len(kafka.records())) == (2, 4)
    oatmill("redeliver", "a.pdf", "--sink", parse_sink(receiver.address).name)
    drain(post)
    assert receiver.requests[2].headers["webhook-id"] == receiver.requests[0].headers["webhook-id"]


def test_dead_letter_brings_an_erasure_that_was_missed(world, post, kafka, outputs, oatmill):
    post.use(kafka)
    receipt = world.process("a.pdf", PDF)
    post.send()
    erase(receipt.id, world.stack)
    (parcel,) = post.parcels()
    world.sqs.send_message(QueueUrl=outputs["DeliveryDeadLetters"], MessageBody=parcel["body"])
    assert (
        oatmill("redeliver", "--dead-letters", "--dry-run").output == "Would queue 1 from the dead letters.\n"
    )
    assert oatmill("redeliver", "--dead-letters").output == "Queued 1 from the dead letters.\n"
    drain(post)
    assert kafka.rows() == {}
    assert "Dead letters: 0." in oatmill("sinks").output


def test_dry_run_lists_and_queues_nothing(world, post, receiver, oatmill):
    post.use(receiver)
    receipt = world.process("a.pdf", PDF)
    assert oatmill("redeliver", "--dry-run").output.startswith(f"{receipt.id}\nWould queue 1 ")
    assert post.queued() == []


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["a.pdf", "unknown"], 1, "no document has the id or key 'unknown'"),
        (["--sink", "postgres://u:hunter2@127.0.0.1/db"], 2, "none of the stack's"),
        (["--dead-letters", "a.pdf"], 2, "Give no id"),
    ],
)
def test_wrong_request_queues_nothing(world, post, receiver, oatmill, arguments, status, message):
    post.use(receiver)
    world.process("a.pdf", PDF)
    done = oatmill("redeliver", *arguments)
    assert (done.exit_code, message in done.output, "hunter2" in done.output) == (status, True, False)
    assert post.queued() == []


def test_stack_without_a_sink_says_how_to_add_one(oatmill, outputs):
    assert "Sinks secret" in oatmill("redeliver").output
    del outputs["Sinks"]
    assert "Deploy it again" in oatmill("redeliver").output


def test_list_shows_wrong_addresses_and_only_the_stacks_own_secret(world, post, oatmill):
    post.use(f"http://127.0.0.1:1/hunter2#{SECRET}", "kafka://u:hunter2@127.0.0.1")
    done = oatmill("sinks")
    assert (done.exit_code, "http://127.0.0.1:1\n" in done.output, "Address 2: " in done.output) == (
        1,
        True,
        True,
    )
    assert "hunter2" not in done.output
    assert "whsec_" not in done.output
    post.use("http://127.0.0.1:1/hook")
    assert stack_secret(world.stack.table.dynamo) in oatmill("sinks").output
