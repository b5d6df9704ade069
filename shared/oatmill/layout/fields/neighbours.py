"""Look up what stands beside, above and below a phrase, and the rulings between."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from operator import itemgetter

from oatmill.geometry import Rect, holds_centre
from oatmill.layout.fields.phrases import Phrase
from oatmill.layout.tables.rulings import Rulings, between
from oatmill.layout.tables.shading import Ruling
from oatmill.layout.text.fragments import Fragment

# Lines are filed in bands of about one line's height.
BAND_PT = 12.0
# Nothing further above or below than this is a neighbour, and no line is taller.
MAX_REACH_PT = 72.0
# An entry is often typed a little above or below its label's line.
MIN_SHARED_HEIGHT = 0.3
# Edges this close are aligned, on a scan too.
MAX_STRAY_EM = 0.6
# A band holds parts of up to three rows, so a long line may hide behind a few short ones. The second limit
# keeps the work linear where text is piled up.
MAX_MISSES, MAX_LOOKS = 8, 32
# Two lines that overlap more are not stacked.
MIN_STEP_EM = 0.6
# In choosing the nearest, a point of shared height, or of shift to the side, counts for so many of distance.
LEVEL_WORTH, SHIFT_WORTH = 4.0, 0.05
# The entry in a box is at most so many lines' height under its label, and over the box's bottom.
MAX_DROP_EM, MAX_FOOT_EM = 1.5, 2.5

_Entry = tuple[float, Fragment, Phrase]
_left = itemgetter(0)


class Neighbours:
    def __init__(self, phrases: list[Phrase], rulings: Rulings) -> None:
        self.phrases, self.rulings = phrases, rulings
        self._blanks = {phrase.asks_for for phrase in phrases}
        self._bands: dict[int, list[_Entry]] = defaultdict(list)
        self._known: dict[tuple[Phrase | Fragment, int], Phrase | None] = {}
        for phrase in phrases:
            for line in phrase.lines:
                for band in _bands(line.top, line.bottom):
                    self._bands[band].append((line.left, line, phrase))
        for entries in self._bands.values():
            entries.sort(key=_left)

    def after(self, phrase: Phrase, line: int = -1) -> Phrase | None:
        """Return the nearest phrase to the right of one of its lines."""
        return self._level_with(phrase, phrase.lines[line], 1)

    def before(self, phrase: Phrase, line: int = 0) -> Phrase | None:
        return self._level_with(phrase, phrase.lines[line], -1)

    def below(self, phrase: Phrase) -> Phrase | None:
        return self._stacked_with(phrase, 1)

    def above(self, phrase: Phrase) -> Phrase | None:
        return self._stacked_with(phrase, -1)

    def lower_right(self, phrase: Phrase, limit: float) -> list[Phrase]:
        """Return what begins on the next line, between the phrase's right edge and `limit`, from the left."""
        low, high = phrase.bottom - phrase.size / 2, phrase.bottom + MAX_DROP_EM * phrase.size
        found = {
            other: other.left
            for band in _bands(low, high)
            for _, other in self._across(band, phrase.right, min(limit, phrase.right + 3 * MAX_REACH_PT))
            if low < other.top < high and other.left >= phrase.right
        }
        return sorted(found, key=found.__getitem__)

    def inside(self, rect: Rect) -> list[Phrase]:
        """Return the phrases that have the centre of a line in a rectangle."""
        left, top, right, bottom = rect
        bands = range(int(top // BAND_PT), int(bottom // BAND_PT) + 1)
        found = (entry for band in bands for entry in self._across(band, left, right))
        return list(dict.fromkeys(phrase for line, phrase in found if holds_centre(rect, line.rect)))

    def is_on_line(self, phrase: Phrase) -> bool:
        return self.line_under(phrase) is not None

    def line_under(self, phrase: Phrase) -> Ruling | None:
        """Return the line that it is written on, or the bottom of its box if that is just under it."""
        x = (phrase.left + phrase.right) / 2
        found = between(self.rulings.horizontal, phrase.bottom - phrase.size / 3, phrase.bottom + phrase.size)
        return next((ruling for ruling in found if ruling[1] <= x <= ruling[2]), None)

    def hangs_from_blank(self, phrase: Phrase) -> bool:
        """Tell whether it is close under a line that a label asks to have filled in."""
        found = between(self.rulings.horizontal, phrase.top - phrase.size / 2, phrase.top + phrase.size / 3)
        return any(line in self._blanks and line[1] - phrase.size <= phrase.left < line[2] for line in found)

    def is_boxed(self, upper: Phrase, lower: Phrase) -> bool:
        """Tell whether one ruling runs just over the upper phrase, and another soon under the lower."""
        x, em = (upper.left + upper.right) / 2, upper.size
        over = between(self.rulings.horizontal, upper.top - em, upper.top + em / 3)
        under = between(
            self.rulings.horizontal, lower.bottom - em / 3, lower.bottom + MAX_FOOT_EM * lower.size
        )
        return all(any(left <= x <= right for _, left, right in found) for found in (over, under))

    def ruling_between(self, upper: Phrase, lower: Phrase) -> Ruling | None:
        """Return the first level ruling that parts two phrases."""
        x = (max(upper.left, lower.left) + min(upper.right, lower.right)) / 2
        found = between(self.rulings.horizontal, upper.bottom - upper.size / 3, lower.top + lower.size / 3)
        return next((ruling for ruling in found if ruling[1] <= x <= ruling[2]), None)

    def walls_between(self, left: float, right: float, phrase: Phrase) -> int:
        """Count the upright rulings from `left` to `right`, at the height of a phrase."""
        y = (phrase.top + phrase.bottom) / 2
        return sum(top < y < bottom for _, top, bottom in between(self.rulings.vertical, left, right))

    def _level_with(self, phrase: Phrase, own: Fragment, way: int) -> Phrase | None:
        if (own, way) not in self._known:
            self._known[own, way] = self._nearest_level(phrase, own, way)
        return self._known[own, way]

    def _nearest_level(self, phrase: Phrase, own: Fragment, way: int) -> Phrase | None:
        found = []
        for band in _bands(own.top, own.bottom):
            entries = self._bands.get(band, [])
            at = bisect_left(entries, own.left, key=_left)
            for place in (range(at, len(entries)) if way > 0 else range(at - 1, -1, -1))[:MAX_LOOKS]:
                left, line, other = entries[place]
                shared = min(own.bottom, line.bottom) - max(own.top, line.top)
                overlap = min(own.right, line.right) - max(own.left, left)
                is_level = shared >= MIN_SHARED_HEIGHT * min(own.size, line.size)
                if other is not phrase and is_level and overlap < min(own.size, (line.right - left) / 2):
                    # Of two lines of a column, the one that is more nearly level is the neighbour.
                    found.append(((left if way > 0 else -line.right) - LEVEL_WORTH * shared, other))
                    if shared >= min(own.size, line.size) / 2:
                        break
        return min(found, key=_left)[1] if found else None

    def _stacked_with(self, phrase: Phrase, way: int) -> Phrase | None:
        if (phrase, way) not in self._known:
            self._known[phrase, way] = self._nearest_stacked(phrase, way)
        return self._known[phrase, way]

    def _nearest_stacked(self, phrase: Phrase, way: int) -> Phrase | None:
        own = phrase.lines[-1 if way > 0 else 0]
        middle = (own.top + own.bottom) / 2
        first = int(middle // BAND_PT)
        for band in range(first, first + way * int(MAX_REACH_PT / BAND_PT + 1), way):
            found = [
                (distance + SHIFT_WORTH * abs(line.left - own.left), other)
                for line, other in self._across(band, phrase.left, phrase.right)
                if (distance := way * ((line.top + line.bottom) / 2 - middle))
                > min(own.size, line.size) * MIN_STEP_EM
                and other is not phrase
            ]
            if found:
                return min(found, key=_left)[1]
        return None

    def _across(self, band: int, left: float, right: float) -> Iterator[tuple[Fragment, Phrase]]:
        """Yield the lines of a band that reach between two edges."""
        entries, misses = self._bands.get(band, []), 0
        for place in range(bisect_left(entries, right, key=_left) - 1, -1, -1)[:MAX_LOOKS]:
            _, line, other = entries[place]
            if line.right > left:
                yield line, other
            elif (misses := misses + 1) > MAX_MISSES:
                return


def are_aligned(one: Rect, other: Rect, em: float) -> bool:
    """Tell whether they share their left edge, their right edge or their centre."""
    left, right = one[0] - other[0], one[2] - other[2]
    return min(abs(left), abs(right), abs(left + right) / 2) <= MAX_STRAY_EM * em


def _bands(top: float, bottom: float) -> range:
    return range(int(top // BAND_PT), int(min(bottom, top + MAX_REACH_PT) // BAND_PT) + 1)
