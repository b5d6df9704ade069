"""The stack checks old OCR layers and numbers as the library does."""

import json

from oatmill import extract
from oatmill.cloud.messages import BatchResult
from oatmill.cloud.steps.split import in_batches
from oatmill.model import PageTask
from tests.fonts import remapped_pdf
from tests.pdfs import MISREAD, PROSE, layered_pdf

WRONG_DIGIT = remapped_pdf([*PROSE, "It is due after 48 days."], {"8": "3"})


def both_metadata(world, pdf, **options):
    stored = world.export(world.process("a.pdf", pdf, export="metadata", **options), "metadata")
    assert stored.encode() == b"".join(
        extract(pdf, exports="metadata", **options).export("metadata").values()
    )
    return json.loads(stored)


def test_poor_layer_has_the_rest_of_its_group_checked(world):
    assert both_metadata(world, layered_pdf(*[PROSE] * 4, MISREAD, MISREAD))["ocr_pages"] == [5, 6]


def test_batch_keeps_a_page_with_the_one_that_it_follows():
    tasks = [PageTask(number, follows=4 if number in (5, 6) else None) for number in range(1, 9)]
    assert list(map(len, in_batches(tasks))) == [6, 2]


def test_disagreements_come_back_from_a_batch(world):
    (found,) = both_metadata(world, WRONG_DIGIT, verify="true")["disagreements"]
    assert (found["native"], found["ocr"]) == ("43", "48")


def test_page_whose_batch_is_lost_keeps_its_text_and_says_that_it_is_unchecked(world, monkeypatch):
    monkeypatch.setattr("tests.cloud.world.recognize", lambda *_: BatchResult(stored=False))
    receipt = world.process("a.pdf", WRONG_DIGIT, verify="true")
    assert (receipt.status, "after 43 days" in world.export(receipt, "text")) == ("done", True)
    assert world.document("a.pdf").warnings == ["Page 1: not checked with OCR: ocr_not_run."]
