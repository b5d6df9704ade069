import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from oatmill.engine.workers.pipe import Inbox, Outbox
from oatmill.errors import Unreadable


@pytest.fixture
def pipes():
    replies, signal = os.pipe(), os.pipe()
    with os.fdopen(replies[1], "wb") as end:
        yield Outbox(replies[1], signal[1]), Inbox(replies[0], signal[0]), end
    for descriptor in (replies[0], *signal):
        os.close(descriptor)


def test_replies_larger_than_the_pipe_arrive_whole_and_in_order(pipes):
    outbox, inbox, _ = pipes
    sent = [bytes([number]) * (700_000 * number) for number in range(4)]
    with ThreadPoolExecutor(1) as worker:
        worker.map(outbox.put, sent)
        assert [inbox.get(60) for _ in sent] == sent


def test_what_was_sent_before_a_crash_arrives_without_a_ring(pipes):
    outbox, inbox, end = pipes
    outbox.put("page 1")
    end.close()
    assert inbox.get(60) == "page 1"
    with pytest.raises(Unreadable) as caught:
        inbox.get(60)
    assert caught.value.reason == "crashed"
