"""A row follows the table, in whatever order its parcels come."""

import json
from hashlib import sha1
from itertools import permutations

import pytest

from oatmill.cloud.admin.erase import erase
from oatmill.cloud.sinks.rows import current_row
from oatmill.cloud.sinks.stored import _from_passages, stored_text
from tests.pdfs import text_pdf

PDF = text_pdf(pages=[["The first harvest & <more>"], ["The second harvest"]])
SHA1 = sha1(PDF).hexdigest()


def winner(world, id):
    return current_row(SHA1, id, world.stack)[0]


def as_the_release_stored_it(world, id):
    forgotten = {"published": None, "cut_short": None, "properties": None}
    world.stack.table.change_document(id, lambda item: item.model_copy(update=forgotten))
    world.stack.table.dynamo.delete_item(Key={"pk": f"sha256#{id[:64]}", "sk": id})


def test_both_sinks_get_the_row_once_and_lose_it_on_erasure(world, post, postgres, kafka):
    post.use(postgres, kafka)
    receipt = world.process("a.pdf", PDF)
    post.send()
    metadata = json.loads(world.export(receipt, "metadata"))
    shared = ("sha1hex", "tool_version", "text_success", "text_words", "info_success", "pages", "metadata")
    expected = {name: metadata[name] for name in shared} | {"text": world.export(receipt, "text")}
    expected |= {"id": receipt.id, "revision": receipt.revision, "keys": ["a.pdf"]}
    for sink in (postgres, kafka):
        assert {name: sink.rows()[SHA1][name] for name in expected} == expected
    erase(receipt.id, world.stack)
    post.send()
    assert postgres.rows() == {}
    assert [value is None for _, _, value in kafka.records()] == [False, True]


@pytest.mark.parametrize("short", [{"pages": "1"}, {"max-words": "2"}])
def test_latest_reading_wins_unless_it_is_cut_short(world, short):
    cut = world.process("cut.pdf", PDF, **short)
    assert winner(world, cut.id).id == cut.id
    world.process("whole.pdf", PDF)
    latest = world.process("latest.pdf", PDF, pages="1-2")
    world.process("cut-again.pdf", PDF, export="text", **short)
    found = winner(world, cut.id)
    assert (found.id, found.keys) == (latest.id, ["cut-again.pdf", "cut.pdf", "latest.pdf", "whole.pdf"])


@pytest.mark.parametrize("export", ["metadata", "oats", "text"])
def test_reading_of_the_release_that_is_cut_short_does_not_win(world, export):
    whole = world.process("whole.pdf", PDF)
    cut = world.process("cut.pdf", PDF, pages="1", export=export)
    for receipt in (whole, cut):
        as_the_release_stored_it(world, receipt.id)
    assert winner(world, cut.id).id == whole.id


@pytest.mark.parametrize("export", ["metadata", "oats"])
def test_later_whole_reading_of_the_release_wins(world, export):
    first, later = world.process("a.pdf", PDF), world.process("b.pdf", PDF, export=export)
    as_the_release_stored_it(world, later.id)
    assert winner(world, first.id).id == later.id


def test_reading_that_the_index_lacks_still_wins(world, monkeypatch):
    first, later = world.process("a.pdf", PDF), world.process("b.pdf", PDF, export="text")
    monkeypatch.setattr(world.stack.table, "find", lambda *_: ([], None))
    assert winner(world, first.id).id == later.id


def test_any_order_of_parcels_ends_with_the_reading_that_is_left(world, post, postgres):
    post.use(postgres)
    left = world.process("a.pdf", PDF)
    parcels = post.parcels()[:1]
    erased = world.process("b.pdf", PDF, export="text")
    parcels += post.parcels()[:1]
    post.send(parcels)
    assert postgres.rows()[SHA1]["id"] == erased.id
    erase(erased.id, world.stack)
    for order in permutations([*parcels, *post.parcels()]):
        post.send(order)
        assert (postgres.rows()[SHA1]["id"], postgres.rows()[SHA1]["keys"]) == (left.id, ["a.pdf"])


def test_late_parcel_does_not_bring_an_erased_row_back(world, post, kafka):
    post.use(kafka)
    receipt = world.process("a.pdf", PDF)
    late = post.parcels()
    erase(receipt.id, world.stack)
    post.send(post.parcels() + late)
    assert [value for _, _, value in kafka.records()] == [None]


def test_late_erasure_spares_the_same_bytes_uploaded_again(world, post, kafka):
    post.use(kafka)
    erase(world.process("a.pdf", PDF).id, world.stack)
    late = post.parcels()
    world.process("b.pdf", PDF)
    post.send(post.parcels() + late)
    assert kafka.rows()[SHA1]["keys"] == ["b.pdf"]


def test_row_loses_a_key_that_is_given_another_file_and_a_failure_has_no_row(world, post, kafka):
    post.use(kafka)
    for key in ("a.pdf", "b.pdf"):
        world.process(key, PDF)
    post.send()
    assert world.process("a.pdf", b"%PDF-1.7 nothing more").status == "failed"
    post.send()
    assert {key: value["keys"] for key, value in kafka.rows().items()} == {SHA1: ["b.pdf"]}


@pytest.mark.parametrize("export", ["text", "document", "tagged", "markdown", "chunks", "oats"])
def test_text_comes_from_whichever_export_there_is(world, export):
    world.process("a.pdf", PDF, export=export, **{"max-blocks": "1"})
    with stored_text(world.document("a.pdf"), world.stack) as text:
        content = text.file.read()
    assert (text.export, text.size) == (export, len(content))
    more = "&lt;more>" if export == "markdown" else "<more>"
    assert " ".join(content.decode().split()) == f"The first harvest & {more} The second harvest"


def test_reading_without_text_borrows_an_earlier_one_s_until_that_is_erased(world, post, kafka):
    post.use(kafka)
    first = world.process("a.pdf", PDF)
    properties = json.loads(world.export(first, "metadata"))["metadata"]
    receipt = world.process("b.pdf", PDF, export="fields")
    post.send()
    found = kafka.rows()[SHA1]
    assert (found["id"], found["metadata"]) == (receipt.id, properties)
    assert found["text"] == world.export(first, "text")
    erase(first.id, world.stack)
    post.send()
    assert (kafka.rows()[SHA1]["text"], kafka.rows()[SHA1]["text_pointer"]) == (None, None)


@pytest.mark.parametrize(("x", "y", "expected"), [(114, 50, "at\n"), (117, 50, "a t\n"), (111, 70, "a\nt\n")])
def test_runs_of_a_record_are_joined_where_they_make_a_word(x, y, expected):
    blocks = [
        {"text": text, "box": {"x": left, "y": top, "width": 10, "height": 10}}
        for text, left, top in (("a", 100, 50), ("t", x, y))
    ]
    assert b"".join(_from_passages(json.dumps(block).encode() for block in blocks)).decode() == expected
