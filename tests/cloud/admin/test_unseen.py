"""Objects whose event never came."""

import time
from unittest.mock import patch

import pytest

from oatmill.cloud.admin import unseen
from oatmill.cloud.admin.erase import erase
from oatmill.cloud.admin.unseen import notice_if_unseen
from tests.pdfs import text_pdf

MINUTE = 60


def ask(world, key):
    notice_if_unseen(key, int(time.time()), world.stack)


@pytest.mark.parametrize(
    "look", [lambda world: world.sweep(), lambda world: ask(world, "a")], ids=["sweep", "ask"]
)
class TestEitherWay:
    def test_missed_object_is_queued_once_after_its_event_has_had_time(self, world, wait, look):
        world.put("a", text_pdf())
        with patch.object(unseen, "EVENT_SECONDS", 3600):
            look(world)
        assert world.drain() == 0
        wait(MINUTE)
        look(world)
        look(world)
        assert (world.drain(), world.receipt("a").status) == (1, "done")
        look(world)
        assert (world.drain(), len(world.events("Upload Ended"))) == (0, 1)

    def test_missed_overwriting_is_queued(self, world, wait, look):
        world.process("a", text_pdf())
        world.put("a", text_pdf([["Newer words"]]))
        wait(MINUTE)
        look(world)
        world.drain()
        assert "Newer" in world.export(world.receipt("a"), "text")

    def test_erased_document_stays_erased_also_when_its_mark_has_expired(self, world, wait, look):
        erase(world.process("a", text_pdf()).id, world.stack)
        wait(MINUTE)
        look(world)
        wait(15 * 86400)
        for item in world.stack.table.dynamo.scan()["Items"]:
            world.stack.table.dynamo.delete_item(Key={"pk": item["pk"], "sk": item["sk"]})
        look(world)
        assert world.drain() == 0

    def test_object_from_before_the_stack_or_outside_its_prefix_is_left(self, world, wait, look):
        world.put("a", text_pdf())
        wait(MINUTE)
        with patch.object(world.stack.settings, "upload_prefix", "inbox/"):
            look(world)
        with patch("moto.sqs.models.unix_time", time.time):
            world.stack.settings.delivery_queue_url = world.sqs.create_queue(QueueName="newer")["QueueUrl"]
        look(world)
        assert world.drain() == 0


def test_sweep_waits_for_the_queue_to_empty(world, wait):
    world.stack.enqueue(world.put("waiting", text_pdf()))
    wait(MINUTE)
    assert (world.sweep(), world.drain()) == ([], 1)


def test_walk_through_a_large_bucket_goes_on_in_the_next_run(world, wait, monkeypatch):
    monkeypatch.setattr(unseen, "PAGES_A_RUN", 1)
    world.stack.s3.meta.events.register(
        "provide-client-params.s3.ListObjectsV2", lambda params, **_: params.update(MaxKeys=2)
    )
    for key in "abc":
        world.put(key, b"")
    wait(MINUTE)
    assert len(world.sweep(dry_run=True)) == 2
    assert [(len(world.sweep()), world.drain()) for _ in range(3)] == [(2, 2), (1, 1), (0, 0)]
