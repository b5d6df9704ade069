"""Items and receipts as a stack of format version 1 wrote them. Later versions must go on reading these."""

import json
from pathlib import Path

import pytest

from oatmill.cloud.storage.items import Receipt
from oatmill.cloud.storage.receipts import current_receipt

FOLDER = Path(__file__).parents[2] / "fixtures" / "format-1"


@pytest.fixture
def stack(world):
    for path in FOLDER.glob("*-item.json"):
        world.session.client("dynamodb").put_item(TableName="table", Item=json.loads(path.read_text()))
    return world.stack


@pytest.mark.parametrize(
    ("key", "name"), [("inbox/report.pdf", "receipt"), ("inbox/refused.pdf", "refused-receipt")]
)
def test_stored_items_give_the_stored_receipt(stack, key, name):
    stored = (FOLDER / f"{name}.json").read_text()
    drawn = current_receipt(key, stack)
    assert drawn == Receipt.model_validate_json(stored)
    assert json.loads(stored).items() <= drawn.model_dump().items()


def test_stored_document_is_found_by_its_indexes_and_leads_to_its_key(stack):
    (document,), _ = stack.table.find("status", "done", 10, None)
    assert (document.format_version, document.pages, document.attempt) == (1, 1, 1)
    assert document.model_extra == {}  # every stored field still has a meaning
    assert stack.table.find("sha1hex", document.sha1hex, 10, None)[0] == [document]
    assert list(stack.table.stale("a later build")) == [document.id]
    assert list(stack.table.linked_keys(document.id)) == ["inbox/report.pdf"]
    assert [upload.error.code for upload in stack.table.refused(10)] == ["invalid_option"]
