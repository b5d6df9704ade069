"""Text that is printed again over itself, as fake bold or a shadow."""

from collections.abc import Sequence
from itertools import compress, count
from operator import sub

# A copy is off by a hair. Real neighbours, even 'll', are a whole letter apart.
MAX_OFFSET_OF_SIZE = 0.2
# Weighs y against x, so that neither a row nor a column of equal texts sorts into one clump.
_SLANT = 3.7
_STRETCH = 1e6
_MAX_LOOK_BACK = 8


def overprints(
    texts: Sequence[str], xs: Sequence[float], ys: Sequence[float], sizes: Sequence[float]
) -> set[int]:
    """The indexes of the items that repeat an earlier one in its place."""
    if len(texts) < 2:
        return set()
    # Each text gets its own stretch of a slanted axis. Sorted along that, copies are next to each other.
    starts = dict(zip(texts, count(0.0, _STRETCH)))
    places = [starts[text] + x + _SLANT * y for text, x, y in zip(texts, xs, ys, strict=True)]
    order = sorted(range(len(places)), key=places.__getitem__)
    places.sort()
    reach = MAX_OFFSET_OF_SIZE * (1 + _SLANT) * max(sizes)
    repeats: set[int] = set()
    for position in compress(count(1), map(reach.__ge__, map(sub, places[1:], places))):
        index = order[position]
        offset = MAX_OFFSET_OF_SIZE * sizes[index]
        for before in range(position - 1, max(position - _MAX_LOOK_BACK, 0) - 1, -1):
            if places[position] - places[before] > offset * (1 + _SLANT):
                break
            other = order[before]
            if (
                abs(xs[other] - xs[index]) <= offset >= abs(ys[other] - ys[index])
                and texts[other] == texts[index]
            ):
                repeats.add(max(index, other))
    return repeats
