"""The fields of the public data: those that are labelled are found, and prose has next to none."""

import pytest

import oatmill
from tests.corpus.scoring import CORPORA, TOOLS

pytestmark = pytest.mark.skipif(not TOOLS.is_dir(), reason="the scorers are not in ../shared/tools")

FLOORS = {"fields": 0.94, "ticks": 0.96}


def read(path):
    return oatmill.extract(path, exports="fields", use_ocr=False)


def test_fields_and_ticks_stay_above_their_floors(shared_data, tmp_path):
    for path in shared_data.glob(CORPORA["business"].pdfs):
        (tmp_path / f"{path.name}.fields.json").write_bytes(read(path).export("fields")[".fields.json"])
    scores = CORPORA["business"].score(tmp_path)
    assert {name: scores[name] for name, floor in FLOORS.items() if scores[name] < floor} == {}


def test_pages_of_books_and_papers_have_next_to_no_fields(shared_data):
    counts = [len(read(path).fields) for path in shared_data.glob(CORPORA["dpbench"].pdfs)]
    assert sum(counts) <= 0.6 * len(counts)
    assert counts.count(0) >= 0.65 * len(counts)
