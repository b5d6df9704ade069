import pickle

import pytest

from oatmill.engine import store
from oatmill.model import Method, PackedPage, PageReport, PageSummary, Reason


def page(number, record):
    return PackedPage(PageSummary(PageReport(number, Method.NATIVE, Reason.TEXT_LAYER)), record)


@pytest.mark.parametrize("room", [0, 2500, 10_000])
def test_pages_come_back_the_same_from_memory_and_from_disk(room, monkeypatch):
    monkeypatch.setattr(store, "MAX_BYTES_IN_MEMORY", room)
    first, second, third, second_again = (
        page(number, letter * 1000) for number, letter in ((1, b"a"), (2, b"b"), (3, b"c"), (2, b"d"))
    )
    pages = store.PageStore()
    for one in (first, second, third, second_again):
        pages.add_encoded(store.encode_page(one))
    for kept in (pickle.loads(pickle.dumps(pages)), pages):
        assert [kept.get(number) for number in (1, 2, 3)] == [first, second_again, third]
        assert kept.summaries[3] == third.summary
        kept.close()
