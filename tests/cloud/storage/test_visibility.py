from threading import Semaphore

import pytest
from botocore.exceptions import ClientError

from oatmill.cloud.storage import visibility
from oatmill.cloud.storage.visibility import held


def receive(world, **settings):
    return world.sqs.receive_message(QueueUrl=world.stack.settings.queue_url, **settings).get("Messages", [])


@pytest.fixture
def handle(world):
    world.sqs.send_message(QueueUrl=world.stack.settings.queue_url, MessageBody="work")
    return receive(world, VisibilityTimeout=5400)[0]["ReceiptHandle"]


def test_message_that_is_no_longer_held_comes_back_before_the_queue_would_bring_it(
    world, handle, monkeypatch
):
    monkeypatch.setattr(visibility, "HOLD_SECONDS", 0)
    assert not receive(world)
    with held(world.stack.settings.queue_url, handle, world.stack):
        pass
    assert receive(world, WaitTimeSeconds=20)


def test_hold_is_renewed_even_after_a_renewal_fails(world, handle, monkeypatch):
    def fail(name):
        calls.release()
        raise ClientError({"Error": {"Code": "InternalError"}}, name)

    monkeypatch.setattr(visibility, "RENEW_SECONDS", 0.001)
    calls, world.before_call = Semaphore(0), fail
    with held(world.stack.settings.queue_url, handle, world.stack):
        assert all(calls.acquire(timeout=60) for _ in range(3))
