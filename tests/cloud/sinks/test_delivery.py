"""Sinks that are down, wrong or gone, and AWS calls that fail."""

import time
from contextlib import closing
from hashlib import sha1

import pytest
from botocore.exceptions import ClientError

from functions.deliver import handler
from oatmill.cloud.admin.erase import erase
from oatmill.cloud.sinks import delivery, parse_sink
from oatmill.cloud.sinks.signing import stack_secret
from oatmill.cloud.sinks.turns import take_turn
from oatmill.cloud.sinks.webhook import WebhookSink
from oatmill.local.deploy import load_template
from tests.cloud.sinks.post import row
from tests.functions.test_handlers import CONTEXT, sample
from tests.pdfs import text_pdf
from tests.sinks import Receiver

PDF = text_pdf()
SHA1 = sha1(PDF).hexdigest()


@pytest.fixture
def logged(monkeypatch):
    lines = []
    for level in ("warning", "error"):
        monkeypatch.setattr(
            delivery.logger, level, lambda *message, **fields: lines.append(f"{message} {fields}")
        )
    return lines


@pytest.fixture
def pauses(world):
    """The seconds that each postponed message was given."""
    given = []
    world.stack.queues.meta.events.register(
        "provide-client-params.sqs.ChangeMessageVisibility",
        lambda params, **_: given.append(params["VisibilityTimeout"]),
    )
    return given


def test_sample_event_reaches_a_webhook_through_the_handler(world, post, receiver, monkeypatch):
    monkeypatch.setattr(handler, "current_stack", lambda: world.stack)
    post.use(receiver)
    assert handler.handler(sample("deliver"), CONTEXT) == {"batchItemFailures": []}
    (parcel,) = post.queued()
    receiver.answers = [(500, {})]
    failures = handler.handler({"Records": [parcel]}, CONTEXT)["batchItemFailures"]
    assert failures == [{"itemIdentifier": parcel["messageId"]}]
    post.send([parcel])
    assert receiver.messages()[0]["type"] == "document.erased"


def test_with_no_sink_only_the_secret_is_read(world, post):
    world.process("a.pdf", PDF)
    events, calls = post.events(), []
    world.before_call = calls.append
    assert post.take(events) == []
    assert calls == ["secretsmanager.GetSecretValue"]


def test_dead_sink_is_retried_alone(world, post, receiver, kafka):
    with Receiver() as dead:
        post.use(dead, receiver, kafka)
        dead.down()
        world.process("a.pdf", PDF)
        (waiting,) = post.take(post.parcels())
        assert (len(dead.messages()), len(receiver.messages()), len(kafka.records())) == (0, 1, 1)
        dead.up()
        post.send([waiting])
        assert (len(dead.messages()), len(receiver.messages()), len(kafka.records())) == (1, 1, 1)


def test_sink_that_was_slow_to_fail_rests_for_longer(world, post, receiver, wait, pauses, monkeypatch):
    post.use(receiver)
    for key in "abc":
        world.process(key, PDF)
    parcels, tries = post.parcels(), []

    def fail_slowly(*request):
        tries.append(request)
        wait(500)
        return 500, ""

    with monkeypatch.context() as patch:
        patch.setattr(WebhookSink, "_post", fail_slowly)
        assert post.take(parcels) == parcels
    assert (len(tries), len(pauses)) == (1, 3)
    assert min(pauses) > 1500
    wait(3600)
    assert post.take(parcels) == []


def test_retry_after_holds_back_all_of_that_sinks_messages(world, post, receiver, pauses):
    post.use(receiver)
    for key in "ab":
        world.process(key, PDF)
    receiver.answers = [(429, {"retry-after": "999999"})]
    assert len(post.take(post.parcels())) == 2
    assert len(receiver.requests) == 1
    assert all(3000 < pause <= 3601 for pause in pauses)


def test_retries_last_about_a_day(world, post, pauses):
    receives = load_template()["Resources"]["Deliveries"]["Properties"]["RedrivePolicy"]["maxReceiveCount"]
    (record,) = sample("deliver")["Records"]
    post.take(
        [record | {"attributes": {"ApproximateReceiveCount": n + 1}} for n in range(receives)], seconds=1
    )
    assert pauses[0] <= 2
    assert 20 < sum(pauses) / 3600 < 48


def test_wrong_address_stops_no_other_sink_and_is_not_logged(world, post, receiver, logged):
    post.use("postgresql://u:hunter2@127.0.0.1:port/db", receiver)
    world.process("a.pdf", PDF)
    post.send()
    assert len(receiver.messages()) == 1
    assert "Address 1" in logged[0]
    assert "hunter2" not in str(logged)


def test_events_wait_while_the_secret_is_no_list(world, post, receiver, logged):
    post.write_secret('["https://u:hunter2@')
    world.process("a.pdf", PDF)
    events = post.events()
    assert post.take(events) == events
    assert "no JSON list" in logged[0]
    assert "hunter2" not in str(logged)


def test_parcel_waits_for_a_mistyped_sink_and_is_dropped_for_a_removed_one(world, post, receiver):
    post.use(receiver)
    world.process("a.pdf", PDF)
    parcels = post.parcels()
    post.use(f"{receiver.url}#mistyped")
    assert post.take(parcels) == parcels
    post.use()
    assert (post.take(parcels), receiver.requests) == ([], [])


def test_parcel_for_a_sink_newer_than_the_cached_secret_is_not_dropped(world, post, receiver):
    post.use(receiver)
    world.process("a.pdf", PDF)
    parcels = post.parcels()
    post.use()
    world.stack.secrets.get("sinks", max_age=1000)
    post.secrets.put_secret_value(SecretId="sinks", SecretString=receiver.address)
    post.send(parcels)
    assert len(receiver.messages()) == 1


def test_unforeseen_error_is_logged_without_its_message(world, post, receiver, logged, monkeypatch):
    post.use(receiver)
    world.process("a.pdf", PDF)
    monkeypatch.setattr(WebhookSink, "_post", lambda *_: int("hunter" + "2"))
    assert len(post.take([post.record("not JSON"), *post.parcels()])) == 1
    assert "Dropped" in logged[0]
    assert "ValueError" in logged[1]
    assert "hunter2" not in str(logged)


@pytest.mark.parametrize("kind", ["receiver", "kafka"])
def test_delivery_waits_for_another_of_its_file_but_not_for_ever(world, post, wait, request, kind):
    sink = request.getfixturevalue(kind)
    post.use(sink)
    world.process("a.pdf", PDF)
    same = post.parcels()
    world.process("b.pdf", text_pdf(pages=[["Another file"]]))
    name, table = parse_sink(sink.address).name, world.stack.table.dynamo
    with take_turn(name, SHA1, "another message", time.monotonic() + 1000, table):
        assert post.take(same + post.parcels()) == same
        wait(2000)
        assert post.take(same) == []


class Crash(BaseException):
    """The function dies, so none of its error handling runs."""


@pytest.mark.parametrize(
    ("when", "fault"),
    [
        ("before_call", ClientError({"Error": {"Code": "ThrottlingException"}}, "call")),
        ("after_call", Crash()),
    ],
    ids=["refused", "crashed"],
)
@pytest.mark.parametrize("kind", ["receiver", "postgres"])
@pytest.mark.parametrize("event", ["Upload Ended", "Document Erased"])
def test_any_one_call_may_fail(world, post, request, when, fault, kind, event):
    sink, table = request.getfixturevalue(kind), world.stack.table.dynamo
    address = sink.url if kind == "receiver" else f"{sink.address}?sslmode=disable"
    post.use(address)
    receipt = world.process("a.pdf", PDF)
    if event == "Document Erased":
        erase(receipt.id, world.stack)
    events = [one for one in post.events() if event in one["body"]]

    def run(failing):
        """Return the calls and what the sink has. A function that has died makes no more calls."""
        calls = []
        table.delete_item(Key={"pk": "sinks", "sk": "secret"})
        table.delete_item(Key={"pk": f"sink#{parse_sink(address).name}#{SHA1}", "sk": "turn"})
        world.stack.secrets.clear_cache()
        if kind == "receiver":
            sink.taken.clear()
        else:
            with closing(parse_sink(address)) as table_sink:
                table_sink.put(row(sha1hex=SHA1, id=receipt.id, revision="old"), None)

        def attempt(records):
            began = len(calls)

            def call(name):
                calls.append(name)
                if len(calls) == failing or (isinstance(fault, Crash) and began < failing < len(calls)):
                    raise fault

            setattr(world, when, call)
            try:
                return post.take(records)
            except Crash:
                return records
            finally:
                setattr(world, when, lambda name: None)

        assert attempt(attempt(events)) == []
        assert attempt(attempt(post.queued())) == []
        if kind == "receiver":
            return calls, {one["data"]["id"] for one in sink.messages(stack_secret(table))}
        return calls, {one["revision"] for one in sink.rows().values()}

    calls, _ = run(0)
    assert {call.partition(".")[0] for call in calls} >= {"secretsmanager", "sqs", "dynamodb"}
    expected = (
        {receipt.id} if kind == "receiver" else {receipt.revision} if event == "Upload Ended" else set()
    )
    for number, call in enumerate(calls, 1):
        assert run(number)[1] == expected, f"call {number}, {call}"
