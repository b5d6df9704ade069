"""Put a line's words from left-to-right order into the order in which they are read."""

from collections.abc import Sequence
from itertools import groupby

from oatmill.model import Word
from oatmill.model.sheet import RIGHT_TO_LEFT


def in_logical_order(words: Sequence[Word]) -> list[Word]:
    """The line runs the way most of its letters do, and each phrase of the other kind keeps its own way."""
    ways = [-1 if RIGHT_TO_LEFT.search(w.text) else int(any(map(str.isalpha, w.text))) for w in words]
    if -1 not in ways:
        return list(words)
    base = 1 if sum(way * len(word.text) for way, word in zip(ways, words, strict=True)) > 0 else -1
    # Numbers and signs go with the phrase around them, and else with the line.
    last = None
    for at, way in enumerate(ways):
        if way:
            if last is not None and ways[last] == way:
                ways[last:at] = [way] * (at - last)
            last = at
    pairs = zip(words, (way or base for way in ways), strict=True)
    phrases = [[word for word, _ in phrase][::way] for way, phrase in groupby(pairs, lambda pair: pair[1])]
    return [word for phrase in phrases[::base] for word in phrase]
