"""Propose each phrase as the label of its neighbours, and weigh the evidence. Each rule yields a weight."""

from collections.abc import Iterator
from statistics import median

from oatmill.geometry import Rect
from oatmill.layout.fields.evidence.beside import values_beside, weigh_beside
from oatmill.layout.fields.evidence.records import weigh_records
from oatmill.layout.fields.evidence.stacked import value_above, values_below, weigh_above, weigh_below
from oatmill.layout.fields.evidence.within import pair_within
from oatmill.layout.fields.evidence.wording import can_be_key, weigh_contrast, weigh_key, weigh_value
from oatmill.layout.fields.neighbours import Neighbours
from oatmill.layout.fields.pair import DECISIVE, WEAK, Pair, Place
from oatmill.layout.fields.phrases import MIN_SENTENCE_WORDS, Phrase

_WEIGH_PLACE = {Place.BESIDE: weigh_beside, Place.BELOW: weigh_below, Place.ABOVE: weigh_above}


def propose_pairs(page: Neighbours, records: list[Rect]) -> list[Pair]:
    """`records` are the places of the page's tables of data."""
    body, prose = median(phrase.size for phrase in page.phrases), _prose_share(page)
    pairs = []
    for key in filter(can_be_key, page.phrases):
        for value, place in _neighbours(key, page):
            if value.is_box or value.has_colon:
                continue
            is_boxed = place is Place.BELOW and page.is_boxed(key, value)
            weights = (
                place.value,
                *_WEIGH_PLACE[place](key, value, page),
                *weigh_key(key, value, body, is_boxed),
                *weigh_value(key, value),
                weigh_contrast(key, value),
                -prose * (0.0 if value.entered else WEAK if value.is_figure else DECISIVE),
            )
            pairs.append(
                Pair(
                    key, value, sum(weights), place, is_boxed=is_boxed and not page.ruling_between(key, value)
                )
            )
    for phrase in page.phrases:
        if pair := pair_within(phrase, page):
            pair.weight -= prose * WEAK
            pairs.append(pair)
    for pair in pairs:
        pair.weight += weigh_records(pair, records)
    return pairs


def _neighbours(key: Phrase, page: Neighbours) -> Iterator[tuple[Phrase, Place]]:
    yield from ((value, Place.BESIDE) for value in values_beside(key, page))
    yield from ((value, Place.BELOW) for value in values_below(key, page))
    if value := value_above(key, page):
        yield value, Place.ABOVE


def _prose_share(page: Neighbours) -> float:
    """Return how much of the page is running text, from 0 for half or less, to 1 for all."""
    running = [one.words for one in page.phrases if one.words >= MIN_SENTENCE_WORDS or one.is_in_sentence]
    return max(2 * sum(running) / max(sum(one.words for one in page.phrases), 1) - 1, 0.0)
