"""What the OCR function tells the workflow about a batch from the queue."""

import time

import pytest
from botocore.exceptions import ClientError

from oatmill.cloud.admin.erase import erase
from oatmill.cloud.messages import BatchResult, Delivery
from oatmill.cloud.steps import ocr_queue
from oatmill.cloud.steps.abandon import end_execution
from oatmill.cloud.steps.ocr_queue import take_batch
from oatmill.errors import Timeout
from tests.cloud.callbacks import answers_of
from tests.pdfs import scan_pdf

STORED = {"stored": True}


@pytest.fixture
def batch(world):
    world.deliver(world.put("a.pdf", scan_pdf(["A line"])))
    return {"job": world.job("a.pdf").model_dump(), "number": 0, "task_token": "token"}


@pytest.fixture
def outcomes(monkeypatch):
    """What the next readings raise. Once the list is empty they store their pages."""
    errors = []

    def recognize(*_):
        if errors:
            raise errors.pop(0)
        return BatchResult(stored=True)

    monkeypatch.setattr(ocr_queue, "recognize", recognize)
    return errors


def take(world, batch, message="message", receives=1):
    take_batch(
        batch, Delivery(message_id=message, tries=receives, deadline=time.monotonic() + 900), world.stack
    )


def test_batch_is_read_however_often_it_was_throttled(world, batch, outcomes):
    answers = answers_of(world)
    take(world, batch, receives=200)
    assert answers == [STORED]


def test_crash_costs_one_try_and_the_next_try_reads_the_batch(world, batch, outcomes):
    answers = answers_of(world)
    outcomes.append(SystemExit())
    with pytest.raises(SystemExit):
        take(world, batch)
    take(world, batch, receives=2)
    take(world, batch, "next try", receives=2)
    assert answers == ["internal", STORED]


@pytest.mark.parametrize(("error", "code"), [(Timeout("Out of time."), "timeout"), (KeyError(), "internal")])
def test_failed_try_goes_back_to_the_workflow(world, batch, outcomes, error, code):
    answers = answers_of(world)
    outcomes.append(error)
    take(world, batch)
    assert answers == [code]


@pytest.mark.parametrize("fate", ["erased", "aborted"])
def test_batch_whose_attempt_has_ended_is_not_read_and_stores_nothing(world, batch, outcomes, fate):
    answers = answers_of(world)
    if fate == "erased":
        erase(world.job("a.pdf").id, world.stack)
    else:
        end_execution(world.job("a.pdf"), "ABORTED", world.stack)
    before = world.keys("work/")
    take(world, batch)
    assert (answers, world.keys("work/")) == ([{"stored": False}], before)


@pytest.mark.parametrize("refusal", ["TaskTimedOut", "TaskDoesNotExist", "InvalidToken"])
def test_message_with_a_lapsed_token_is_done_with(world, batch, outcomes, refusal):
    answers = answers_of(world, refusal)
    outcomes.append(KeyError())
    take(world, batch)
    take(world, batch, "next try")
    assert answers == ["internal", STORED]


def test_message_whose_answer_was_not_taken_stays_in_the_queue(world, batch, outcomes):
    answers_of(world, "ServiceUnavailable")
    with pytest.raises(ClientError):
        take(world, batch)


@pytest.mark.parametrize("call", ["dynamodb.GetItem", "s3.GetObject", "s3.PutObject"])
def test_failed_call_costs_one_try(world, batch, outcomes, call):
    def fail(name):
        if name == call:
            raise ClientError({"Error": {"Code": "InternalError"}}, name)

    answers = answers_of(world)
    world.before_call = fail
    take(world, batch, receives=2)
    assert answers == ["internal"]


def test_message_that_names_no_batch_costs_one_try_and_does_not_loop(world, batch, outcomes):
    answers = answers_of(world)
    take(world, batch | {"number": None})
    assert answers == ["internal"]
