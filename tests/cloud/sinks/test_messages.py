"""What a webhook hears, in whatever order its parcels come."""

import pytest

from oatmill.cloud.admin.erase import erase
from oatmill.cloud.sinks.signing import stack_secret
from tests.pdfs import text_pdf

PDF = text_pdf()


@pytest.fixture(autouse=True)
def _use_receiver(post, receiver):
    post.use(receiver)


def heard(receiver, *fields):
    return [(one["type"], *map(one["data"].get, fields)) for one in receiver.messages()]


def reprocess(world, receipt):
    world.sweep(ids=[receipt.id])
    world.drain()
    return world.receipt("a.pdf")


def test_every_upload_is_told_with_its_events_fields(world, post, receiver):
    world.process("a.pdf", PDF, **{"tag-order": "17"})
    world.process("copy.pdf", PDF)
    world.process("empty.pdf", b"")
    world.process("refused.pdf", PDF, nonsense="1")
    post.send()
    assert [one["data"] for one in receiver.messages()] == world.events("Upload Ended")
    assert heard(receiver, "status", "tags") == [
        ("upload.ended", "done", {"order": "17"}),
        ("upload.ended", "done", {}),
        ("upload.ended", "failed", {}),
        ("upload.ended", "failed", {}),
    ]
    assert len({request.headers["webhook-id"] for request in receiver.requests}) == 4


def test_id_is_the_same_on_a_retry_and_for_a_repeated_event(world, post, receiver):
    world.process("a.pdf", PDF)
    events = post.events()
    post.take(events + events)
    receiver.answers = [(500, {})]
    post.send(post.take(post.queued()))
    assert len(receiver.requests) == 3
    assert len({request.headers["webhook-id"] for request in receiver.requests}) == 1


def test_reprocessing_and_erasure_are_told(world, post, receiver):
    first = world.process("a.pdf", PDF)
    post.send()
    second = reprocess(world, first)
    post.send()
    erase(first.id, world.stack)
    post.send()
    assert heard(receiver, "id", "revision") == [
        ("upload.ended", first.id, first.revision),
        ("document.reprocessed", first.id, second.revision),
        ("document.erased", first.id, None),
    ]


def test_older_revision_never_follows_a_newer_one(world, post, receiver):
    newest = reprocess(world, reprocess(world, world.process("a.pdf", PDF)))
    post.send(post.parcels()[::-1])
    assert heard(receiver, "revision", "exports") == [
        ("document.reprocessed", newest.revision, newest.exports),
        ("upload.ended", newest.revision, newest.exports),
    ]


def test_nothing_follows_an_erasure(world, post, receiver):
    erase(reprocess(world, world.process("a.pdf", PDF)).id, world.stack)
    post.send(post.parcels()[::-1])
    assert heard(receiver) == [("document.erased",)]


def test_late_erasure_is_followed_by_the_upload_that_came_since(world, post, receiver):
    erase(world.process("a.pdf", PDF).id, world.stack)
    world.process("b.pdf", PDF)
    post.send(post.parcels()[::-1])
    assert heard(receiver, "key") == [
        ("upload.ended", "b.pdf"),
        ("document.erased", None),
        ("upload.ended", "b.pdf"),
    ]
    assert len({request.headers["webhook-id"] for request in receiver.requests}) == 3


def test_address_without_a_secret_is_signed_with_the_stacks(world, post, receiver):
    post.use(receiver.url)
    for key in ("a.pdf", "b.pdf"):
        world.process(key, PDF)
        post.send()
    assert len(receiver.messages(stack_secret(world.stack.table.dynamo))) == 2


def test_ending_is_sent_though_the_key_s_next_document_was_erased(world, post, receiver):
    first = world.process("a.pdf", text_pdf([["One"]]))
    erase(world.process("a.pdf", text_pdf([["Two"]])).id, world.stack)
    post.send()
    assert [one["data"]["id"] for one in receiver.messages() if one["type"] == "upload.ended"] == [first.id]
