"""One party acts between two calls of another."""

import json
from contextlib import suppress
from itertools import count

import pytest

from oatmill.cloud.admin.erase import erase
from oatmill.cloud.storage.table import BeingErased
from tests.cloud.world import UPLOADS
from tests.pdfs import text_pdf

PDF = text_pdf(pages=[["The first harvest"]])
WRITES = (
    "PutItem",
    "BatchWriteItem",
    "DeleteItem",
    "PutObject",
    "DeleteObject",
    "DeleteObjects",
    "StartExecution",
    "PutEvents",
)


def interrupted(world, action, number, interruption):
    """Run `interruption` just before that write of `action`. Says whether it made so many."""
    writes, happened = count(1), []

    def hook(call):
        if call.endswith(WRITES) and next(writes) == number:
            world.before_call = lambda call: None
            happened.append(interruption())

    world.before_call = hook
    action()
    world.before_call = lambda call: None
    return bool(happened)


def assert_whole_or_gone(world, id, key):
    if world.stack.table.document(id):
        assert "first harvest" in world.export(world.receipt(key), "text")
    else:
        assert (world.receipt(key), world.keys("documents/")) == (None, [])


@pytest.mark.parametrize("key", ["a.pdf", "other.pdf"])
def test_upload_during_an_erasure_of_its_bytes_is_read_afterwards(world, key):
    for number in count(1):
        id = world.process("a.pdf", PDF, export="text").id
        notice, came_back = world.put(key, PDF, export="text"), []

        def upload(notice=notice, came_back=came_back):
            try:
                world.deliver(notice, "message")
                world.finish()
            except BeingErased:
                came_back.append(notice)

        if not interrupted(world, lambda id=id: erase(id, world.stack), number, upload):
            break
        assert bool(came_back) == (number > 1)  # the first write is the mark
        if came_back:
            world.deliver(notice, "message", tries=2)
            world.finish()
            assert world.receipt(key).status == "done"
        assert_whole_or_gone(world, id, key)
    assert number > 5


def test_erasure_during_an_upload_leaves_a_whole_result_or_nothing(world):
    id = world.process("a.pdf", PDF, export="text").id
    erase(id, world.stack)
    outcomes = set()
    for number in count(1):
        notice = world.put("a.pdf", PDF, export="text")

        def upload(notice=notice):
            with suppress(BeingErased):
                return world.deliver(notice, "message")
            return world.deliver(notice, "message", tries=2)

        happened = interrupted(world, upload, number, lambda: erase(id, world.stack))
        world.finish()
        assert_whole_or_gone(world, id, "a.pdf")
        if not happened:
            break
        outcomes.add(erase(id, world.stack))
    assert outcomes == {True, False}


def test_key_that_arrives_as_the_merge_ends_gets_its_receipt(world):
    for number in count(1):
        pdf = text_pdf(pages=[[f"Harvest {number}"]])
        world.deliver(world.put("first", pdf, export="text"))
        late = world.put(f"late-{number}", pdf, export="text")
        if not interrupted(world, world.finish, number, lambda late=late: world.deliver(late)):
            break
        assert world.receipt(late.key).model_dump(exclude={"source", "filename"}) == world.receipt(
            "first"
        ).model_dump(exclude={"source", "filename"})
        assert (world.receipt(late.key).status, world.document(late.key).attempt) == ("done", 1)
    assert number > 4


@pytest.mark.parametrize("is_replaced", [False, True])
def test_key_may_be_deleted_or_replaced_after_its_function_died_at_any_write(world, is_replaced):
    def die():
        raise KeyboardInterrupt

    ends = set()
    for number in count(1):
        key = f"{number}.pdf"
        notice = world.put(key, text_pdf(pages=[[key]]), export="text")
        with suppress(KeyboardInterrupt):
            if not interrupted(world, lambda notice=notice: world.deliver(notice, "message"), number, die):
                break
        world.s3.delete_object(Bucket=UPLOADS, Key=key)
        newer = world.put(key, b"") if is_replaced else None
        world.deliver(notice, "message", tries=2)
        if newer:
            world.deliver(newer)
        world.finish()
        receipt = world.receipt(key)
        assert not receipt.pending
        assert not list(world.stack.table.claimed(2**40))
        ends.add(receipt.error.code if receipt.error else receipt.status)
    assert ends == ({"empty_file"} if is_replaced else {"source_missing", "done"})


def test_encoded_key_that_is_also_the_name_of_a_twin_gets_its_own_receipt(world):
    world.put("a+b", PDF)
    world.deliver(world.put("a b", PDF).model_copy(update={"key": "a+b"}))
    world.finish()
    assert json.loads(world.export(world.receipt("a b"), "metadata"))["status"] == "done"
    assert len(world.executions()) == 1
