"""A `.document.json` of format version 1 opens, whole, in every release."""

import json
from pathlib import Path

import msgspec
import pytest

from oatmill import Document

STORED = Path(__file__).parents[1] / "fixtures/format-1/report.document.json"


@pytest.mark.parametrize(
    ("path", "pages"), [(STORED, 2), (STORED.parents[1] / "release-0.2.0/terms.document.json", 1)]
)
def test_every_stored_field_is_kept(path, pages):
    stored, document = json.loads(path.read_bytes()), Document.load(path)
    assert (stored["format_version"], document.sha256, document.page_count) == (1, stored["sha256"], pages)
    assert json.loads(msgspec.json.encode(document.sections)) == stored["sections"]


def test_stored_document_gives_markdown_and_chunks():
    document = Document.load(STORED)
    for line in (
        "# Harvest report",
        "| Oak panel | sheet | 12 |",
        "[miller](https://example.com/miller)",
        "- one sack",
    ):
        assert line in document.markdown()
    assert [(chunk.pages, chunk.heading_path) for chunk in document.chunks(chunker="page")] == [
        ([1], ["Harvest report"]),
        ([2], ["Harvest report"]),
    ]
