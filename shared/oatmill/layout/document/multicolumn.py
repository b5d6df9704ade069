"""Decide whether a document is set in columns."""

from collections.abc import Iterable
from itertools import islice

from oatmill.model import PageSummary
from oatmill.model.page import COLUMN_SAMPLE_WORDS

# The verdict rests on the first pages that have enough words to show columns.
COLUMN_SAMPLE_PAGES = 5
MIN_SHARE_WITH_COLUMNS = 0.6
MAX_SHORT_DOCUMENT_PAGES = 2


def is_multicolumn(pages: Iterable[PageSummary], page_count: int) -> bool:
    wordy = (page.has_columns for page in pages if page.words >= COLUMN_SAMPLE_WORDS)
    sample = list(islice(wordy, COLUMN_SAMPLE_PAGES))
    if page_count <= MAX_SHORT_DOCUMENT_PAGES:
        return any(sample)
    return sum(sample) > MIN_SHARE_WITH_COLUMNS * len(sample)
