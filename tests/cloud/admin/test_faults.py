"""Each call of a chore fails in turn, before or after it takes effect, and doing the chore again mends it."""

import time
from contextlib import suppress
from itertools import count

import pytest

from oatmill.cloud.admin.erase import erase
from oatmill.cloud.admin.migration import list_old_uploads
from oatmill.cloud.admin.search import find_uploads
from oatmill.cloud.admin.unseen import notice_if_unseen, unseen_objects
from oatmill.cloud.storage.items import UploadItem
from oatmill.cloud.storage.lists import Search
from tests.cloud.steps.test_faults import Crash
from tests.pdfs import text_pdf

PDF = text_pdf()


@pytest.fixture(params=["before_call", "after_call"])
def each_fault(request, world):
    """Yield a new key, and a function that runs a chore to its next call's failure and then again."""

    def faults():
        for number in count(1):
            calls = count(1)

            def fail(_, number=number, calls=calls):
                if next(calls) == number:
                    raise Crash

            def run(chore, fail=fail):
                setattr(world, request.param, fail)
                with suppress(Crash):
                    chore()
                setattr(world, request.param, lambda call: None)
                chore()

            yield f"{number}.pdf", run
            if next(calls) <= number:
                assert number > 5
                return

    return faults()


def listed(world, **search):
    return [found.upload.key for found in find_uploads(Search(**search), 1000, None, world.stack.table)[0]]


@pytest.mark.parametrize(("options", "status"), [({}, "done"), ({"pages": "many"}, "failed")])
def test_duplicate_or_refused_upload_is_announced_and_listed(world, each_fault, options, status):
    world.process("first", PDF)
    for key, run in each_fault:
        notice = world.put(key, PDF, **options)
        run(lambda notice=notice: world.deliver(notice, "message"))
        assert {event["status"] for event in world.events("Upload Ended") if event["key"] == key} == {status}
        assert listed(world, filename=key) == listed(world, status=status, prefix=key) == [key]


def test_erasure_is_announced_and_leaves_no_trace_of_the_key(world, each_fault):
    for key, run in each_fault:
        id = world.process(key, text_pdf([[key]]), export="text").id
        run(lambda id=id: erase(id, world.stack))
        stored = str(world.stack.table.dynamo.scan()["Items"]) + str(world.keys(""))
        assert (key in stored, id in stored, world.events("Document Erased")[-1]["id"]) == (False, False, id)
        assert (
            world.stack.table.erasures.attempts_erased(id),
            bool(world.stack.table.erasures.erased_upload(key)),
        ) == (
            1,
            True,
        )


@pytest.mark.parametrize("is_asked", [False, True])
def test_missed_object_is_read(world, each_fault, is_asked):
    def notice(key):
        now = int(time.time()) + 60
        if is_asked:
            notice_if_unseen(key, now, world.stack)
        for find_plan in () if is_asked else unseen_objects(now, False, world.stack):
            if plan := find_plan():
                plan[1]()

    for key, run in each_fault:
        world.put(key, b"", pages="many")
        run(lambda key=key: notice(key))
        world.drain()
        assert world.receipt(key).status == "failed"
        world.s3.delete_object(Bucket=world.stack.settings.upload_bucket, Key=key)


def test_upload_of_the_first_release_is_listed(world, each_fault):
    table, id = world.stack.table, world.process("first", PDF).id
    for key, run in each_fault:
        table.link(id, key)
        table.change_upload(key, lambda _, key=key: UploadItem(bucket="uploads", key=key, id=id))
        table.move_bookmark(migrated=[])
        run(lambda: list_old_uploads(time.monotonic() + 300, world.stack))
        assert listed(world, filename=key, status="done") == [key]
        table.unlink(id, key)
    assert len(world.events("Upload Ended")) == 1
