"""The sweep's search for dead attempts while many others wait for OCR."""

import pytest

from oatmill.cloud.admin import lost
from tests.pdfs import text_pdf

DAY = 86400


@pytest.fixture
def waiting(world, wait, monkeypatch):
    """Four running attempts, oldest first, of which a sweep may watch two."""
    monkeypatch.setattr(lost, "MAX_WATCHED", 2)
    for key in "abcd":
        world.deliver(world.put(key, text_pdf([[key]])))
        wait(60)


def test_attempts_may_wait_for_days_and_a_sweep_asks_after_only_a_few(world, wait, waiting):
    calls = []
    world.before_call = calls.append
    wait(12 * DAY)
    assert world.sweep() == []
    assert calls.count("stepfunctions.DescribeExecution") == 2


def test_dead_attempts_are_all_found_in_turn(world, wait, waiting, monkeypatch):
    monkeypatch.setattr(world.stack, "workflow_status", lambda job: "ABORTED")
    wait(DAY)
    assert [world.sweep(), world.sweep(), world.sweep()] == [[("lost", "fail")] * 2] * 2 + [[]]


def test_every_expired_lease_is_found_at_once_and_once(world, wait, waiting):
    wait(14 * DAY)
    assert world.sweep(dry_run=True) == [("lost", "queue")] * 4
