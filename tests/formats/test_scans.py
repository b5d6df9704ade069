import pytest

from oatmill.formats.scans import better_reading, scan_warnings
from oatmill.geometry import IDENTITY
from oatmill.model import OcrResult, Style, Word


@pytest.mark.parametrize(("doubtful", "sure", "warns"), [(6, 20, True), (6, 40, False), (2, 3, False)])
def test_many_doubtful_words_warn_although_the_mean_is_high(doubtful, sure, warns):
    words = [Word("oats", 0, 0, 20, 10, Style(10), score) for score in [0.6] * doubtful + [0.95] * sure]
    assert bool(scan_warnings(OcrResult(612, 792, IDENTITY, words, [], "", 0.85))) == warns


def reading(scores):
    words = [Word("oats", 0, 0, 20, 10, Style(10), score) for score in scores]
    return OcrResult(612, 792, IDENTITY, words, [], "", sum(scores) / len(scores))


def test_reading_with_more_sure_words_wins_though_its_mean_is_lower():
    first, fuller, noisier = reading([0.95] * 8), reading([0.93] * 10), reading([0.95] * 7 + [0.4] * 9)
    assert (better_reading(first, fuller), better_reading(first, noisier)) == (fuller, first)
