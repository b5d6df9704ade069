"""An export is one module and one line in the registry. This file is such a module."""

import io
import json

import pytest

from oatmill import OatmillError, extract
from oatmill.export import EXPORTS
from oatmill.export.interface import Export, Need
from tests.layout.tables.drawn import STOCK, grid, rows
from tests.pdfs import content_pdf, scan_pdf

TABLE = content_pdf(
    grid([100, 200, 300, 400], [100, 120, 140, 160, 180])
    + rows([*STOCK[:3], ["Felt", "", "7"]], [100, 200, 300])
)


def write(contents):
    yield [contents.source().read()]
    elements = [element for section in contents.sections(word_boxes=True) for element in section.elements]
    cells = [cell for element in elements for cell in element.cells]
    words = [word for owner in (*elements, *cells) for line in owner.lines for word in line.words]
    yield [
        json.dumps(
            {"cells": [cell.box for cell in cells], "words": [[w.text, w.box, w.confidence] for w in words]}
        ).encode()
    ]


@pytest.fixture(autouse=True)
def _register(monkeypatch):
    needs = Need.ELEMENTS | Need.WORD_BOXES | Need.SOURCE
    monkeypatch.setitem(
        EXPORTS, "probe", Export("probe", ".bin", "application/octet-stream", needs, __name__, (), True)
    )


def test_export_may_be_binary_be_several_files_and_read_the_source():
    files = extract(io.BytesIO(TABLE), exports="probe").export("probe")
    assert (list(files), files[".bin"]) == ([".bin", ".2.bin"], TABLE)


def test_each_cell_has_its_box_even_if_it_is_empty():
    found = json.loads(extract(TABLE, exports="probe").export("probe")[".2.bin"])
    assert len(found["cells"]) == 12
    assert found["cells"][10] == pytest.approx([200 / 0.612, 160 / 0.792, 100 / 0.612, 20 / 0.792], abs=2)
    assert found["words"][0] == [
        "Item",
        pytest.approx([104 / 0.612, 106 / 0.792, 19.5 / 0.612, 10 / 0.792], abs=2),
        None,
    ]


def test_words_of_a_scan_have_their_confidence():
    words = json.loads(extract(scan_pdf(["Barley and oats"]), exports="probe").export("probe")[".2.bin"])[
        "words"
    ]
    assert [(text, 0.5 < confidence <= 1) for text, _, confidence in words] == [
        ("Barley", True),
        ("and", True),
        ("oats", True),
    ]


def test_other_exports_are_the_same_beside_one_that_needs_words():
    assert extract(TABLE, exports="probe,document").export("document") == extract(TABLE).export("document")


@pytest.mark.parametrize("name", ["probe", "nothing"])
def test_export_that_was_not_read_for_is_refused(name):
    with pytest.raises(OatmillError, match=name):
        extract(TABLE).export(name)
