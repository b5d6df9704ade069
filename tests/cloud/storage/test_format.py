"""Items and receipts as a stack of format version 1 wrote them. Later versions must go on reading these."""

import json
from pathlib import Path

import pytest

from oatmill.cloud.admin.migration import list_old_uploads
from oatmill.cloud.admin.search import find_uploads
from oatmill.cloud.storage.items import Receipt
from oatmill.cloud.storage.lists import Search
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


def test_sweep_lists_stored_uploads_at_their_own_times_without_an_event(stack, world):
    world.s3.create_bucket(Bucket=stack.table.upload("inbox/report.pdf").bucket)
    assert list_old_uploads(0, stack) is False
    assert listed(stack) == []
    world.sweep()
    assert listed(stack) == [
        ("report.pdf", "done", "2026-12-25T07:54:10.852140Z"),
        ("refused.pdf", "failed", "2026-12-25T07:54:10.816505Z"),
    ]
    calls = []
    world.before_call = calls.append
    assert (list_old_uploads(0, stack), calls) == (True, ["dynamodb.GetItem"])
    assert world.events("Upload Ended") == []


def listed(stack):
    page, _ = find_uploads(Search(), 10, None, stack.table)
    return [(found.receipt.filename, found.receipt.status, found.upload.uploaded) for found in page]


def test_lists_tags_and_marks_of_release_0_2_are_read(world):
    folder, table = FOLDER.with_name("release-0.2.0"), world.stack.table
    for line in (folder / "items.jsonl").read_text().splitlines():
        world.session.client("dynamodb").put_item(TableName="table", Item=json.loads(line))
    for search in (Search(), Search(filename="Tagged.pdf"), Search(prefix="in/"), Search(status="done")):
        ((upload, document, receipt),), _ = find_uploads(search, 10, None, table)
        assert json.loads((folder / "receipt.json").read_text()).items() <= receipt.model_dump().items()
    assert (upload.model_extra, document.model_extra, table.readings(document.sha256)) == ({}, {}, [document])
    assert table.erasures.erased_upload("in/erased.pdf").etag
    assert list_old_uploads(0, world.stack)
