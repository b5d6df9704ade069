"""Choose among proposed pairs, so that each phrase is in at most one."""

from collections import Counter, defaultdict
from itertools import product

from oatmill.layout.fields.joining import is_next_line
from oatmill.layout.fields.neighbours import Neighbours
from oatmill.layout.fields.pair import DECISIVE, FAIR, STRONG, WEAK, Pair, Place
from oatmill.layout.fields.phrases import Look, Phrase

# A pair of this weight is right nine times in ten, and may teach how the page sets its labels.
SURE_WEIGHT = STRONG
# Fewer pairs than this show no habit.
MIN_HABIT_PAIRS = 2
# A pair that is more likely wrong than right is left out.
MIN_LIKELIHOOD = 0.5
# Tab stops are compared in steps of about half a letter's width.
TAB_STEP_PT = 2.5


def choose_pairs(proposed: list[Pair], page: Neighbours) -> list[Pair]:
    """Match once to learn how the page sets its labels and values, and again with that knowledge."""
    first = _match(proposed)
    sure = [pair for pair in first if pair.weight >= SURE_WEIGHT]
    keys, values = Counter(pair.key.look for pair in sure), Counter(pair.value.look for pair in sure)

    def leaning(look: Look) -> float:
        """Return up to 1 for the look of labels, and down to -1 for that of values."""
        return (keys[look] - values[look]) / (keys[look] + values[look] + MIN_HABIT_PAIRS)

    known = {pair for pair in first if pair.place is Place.BESIDE and pair.weight >= WEAK}
    stops = Counter(map(_tab_stops, known))
    for pair in proposed:
        others = _count_near(stops, pair) - (pair in known) if pair.place is Place.BESIDE else 0
        if others >= MIN_HABIT_PAIRS:
            pair.weight += FAIR if others == MIN_HABIT_PAIRS else STRONG
        if not pair.whole:
            as_value = leaning(pair.value.look)
            is_like_label = as_value > 0 and not pair.value.is_figure and pair.value.look != pair.key.look
            pair.weight += WEAK * leaning(pair.key.look) - (DECISIVE if is_like_label else WEAK) * as_value
    _weigh_boxes(proposed, first)
    _weigh_later_lines(proposed, sure, page)
    chosen = _match(proposed)
    owners = {phrase: pair for pair in chosen for phrase in pair.phrases}
    for pair in proposed:
        # A pair whose two phrases are both well placed is no rival to either.
        if (
            len(winners := [owners[phrase] for phrase in pair.phrases if phrase in owners]) == 1
            and winners[0] is not pair
        ):
            winners[0].rival = max(winners[0].rival, pair.weight)
    return [pair for pair in chosen if pair.likelihood >= MIN_LIKELIHOOD or _is_marked(pair)]


def _weigh_boxes(proposed: list[Pair], first: list[Pair]) -> None:
    """A form that has some labels in boxes with their values has more, though nothing else marks those."""
    if sum(pair.is_boxed and pair.weight >= FAIR for pair in first) >= MIN_HABIT_PAIRS:
        for pair in proposed:
            pair.weight += FAIR * (pair.is_boxed and not pair.value.entered)


def _weigh_later_lines(proposed: list[Pair], sure: list[Pair], page: Neighbours) -> None:
    """The lines that go on under a value are no labels."""
    later = set()
    for pair in sure:
        last = pair.value
        if pair.place is Place.ABOVE or last.is_figure:
            continue
        while lower := page.below(last):
            is_next_label = pair.place is Place.BELOW and (
                lower.look != last.look or lower.look == pair.key.look
            )
            if lower in later or is_next_label or not _goes_on(last, lower, page):
                break
            later.add(last := lower)
    for pair in proposed:
        pair.weight -= DECISIVE * (pair.key in later)


def _goes_on(last: Phrase, lower: Phrase, page: Neighbours) -> bool:
    is_flush = abs(lower.left - last.left) < last.size / 2
    return (
        is_flush
        and not (lower.has_colon or lower.asks_for or lower.bold > last.bold)
        and is_next_line(last, lower, page)
    )


def _is_marked(pair: Pair) -> bool:
    """Tell whether the value is surely one, so that only its label can be in doubt."""
    return pair.value.entered or (pair.value.is_figure and pair.value.words == 0 and pair.weight >= FAIR)


def _tab_stops(pair: Pair) -> tuple[int, int]:
    return (round(pair.key.left / TAB_STEP_PT), round(pair.value.left / TAB_STEP_PT))


def _count_near(stops: Counter[tuple[int, int]], pair: Pair) -> int:
    """Count the pairs at its tab stops, give or take a step, as lines of a scan stray."""
    key, value = _tab_stops(pair)
    return sum(stops[key + one, value + other] for one, other in product((-1, 0, 1), repeat=2))


def _match(proposed: list[Pair]) -> list[Pair]:
    """Take the weightiest pairs first.

    Then give up any that keeps apart two pairs that together weigh more.
    """
    ranked = sorted((pair for pair in proposed if pair.weight > 0), key=lambda pair: -pair.weight)
    offers: dict[Phrase, list[Pair]] = defaultdict(list)
    chosen: dict[Phrase, Pair] = {}
    for pair in ranked:
        for phrase in pair.phrases:
            offers[phrase].append(pair)
        if not any(phrase in chosen for phrase in pair.phrases):
            chosen |= dict.fromkeys(pair.phrases, pair)
    for pair in list(dict.fromkeys(chosen.values())):
        others: list[Pair] = []
        for phrase in pair.phrases:
            busy = {one for other in others for one in other.phrases}
            others += [
                other
                for other in offers[phrase]
                if all(one is phrase or not (one in chosen or one in busy) for one in other.phrases)
            ][:1]
        if len(others) == 2 and sum(other.weight for other in others) > pair.weight:
            chosen |= {phrase: other for other in others for phrase in other.phrases}
    return list(dict.fromkeys(chosen.values()))
