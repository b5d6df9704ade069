"""A label and a value that may belong together, and the scale on which the evidence for that is weighed.

Weights are in log-odds: they add up, and a pair at 0 is as likely to be right as not.
"""

import math
from enum import Enum

from msgspec import Struct

from oatmill.layout.fields.phrases import Phrase

DECISIVE, STRONG, FAIR, WEAK = 3.0, 2.0, 1.2, 0.6
# Pieces of evidence overlap, so their sum overstates the odds.
TEMPER = 0.7


class Place(Enum):
    """Where a value is, from its label. Each has the weight that a pair begins with."""

    BESIDE = -1.3
    BELOW = -1.8
    ABOVE = -3.2
    WITHIN = 0.6  # one phrase holds both, and its wording is already evidence


class Pair(Struct, eq=False):
    key: Phrase
    value: Phrase
    weight: float
    place: Place
    whole: Phrase | None = None  # the phrase that both were cut from
    is_boxed: bool = False  # one ruling runs over the label, and the next under the value
    rival: float = -math.inf  # the weight of the best pair that was given up for it

    @property
    def likelihood(self) -> float:
        """Return how likely it is, beside its rival and beside there being no pair."""
        odds = math.exp(TEMPER * self.weight)
        return odds / (odds + 1 + math.exp(TEMPER * self.rival))

    @property
    def phrases(self) -> tuple[Phrase, ...]:
        return (self.whole,) if self.whole else (self.key, self.value)
