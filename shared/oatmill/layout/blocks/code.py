"""Give a listing's lines their indents, inner spaces and blank lines, from where its words stand."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from oatmill.layout.text.fragments import Fragment
from oatmill.layout.text.monospace import pitch_of
from oatmill.model import Line, Word

# LaTeX's listings centres each word on a grid of this pitch, whatever the font's own.
LISTINGS_PITCH_EM = 0.6
# Lines that are further apart than the first have a blank one between, at the usual leading of the second.
MAX_LEADING_EM, USUAL_LEADING_EM = 1.9, 1.2
# A smaller gap, in characters, is a change of style within a word.
MIN_SPACE = 0.3
# No page is wider than this many characters, unless its type is too small to see.
MAX_SPACES = 400


def spaced_lines(fragments: Sequence[Fragment], lines: Sequence[Line]) -> list[Line]:
    """Return a listing's `lines`, which were made from these fragments, spaced as they are printed."""
    words = [word for fragment in fragments for word in fragment.words]
    size, own = fragments[0].size, max(median(map(pitch_of, words)), 0.01)
    pitch = min(own, LISTINGS_PITCH_EM * size, key=lambda pitch: round(_misfit(words, pitch), 2))
    margin = min([_start(fragment.words[0], pitch) for fragment in fragments])
    steps = [below.bottom - above.bottom for above, below in pairwise(fragments)]
    leading = min(steps, default=size)
    leading = max(leading, size / 2) if leading <= MAX_LEADING_EM * size else USUAL_LEADING_EM * size
    spaced = []
    for fragment, line, step in zip(fragments, lines, [0.0, *steps], strict=True):
        line.text = _spaced(fragment.words, margin, pitch)
        spaced += [*(Line("") for _ in range(round(step / leading) - 1)), line]
    return spaced


def _start(word: Word, pitch: float) -> float:
    """Return where the word's first character would begin, were each exactly this wide."""
    is_on_grid = abs(pitch_of(word) - pitch) <= pitch / 4
    return (word.left + word.right - pitch * len(word.text)) / 2 if is_on_grid else word.left


def _misfit(words: Sequence[Word], pitch: float) -> float:
    """Return how far the words start from a grid of this pitch, in characters, on average."""
    columns = [(_start(word, pitch) - _start(words[0], pitch)) / pitch for word in words]
    return sum([abs(column - round(column)) for column in columns]) / len(columns)


def _spaced(words: Sequence[Word], margin: float, pitch: float) -> str:
    pieces, end = list[str](), margin
    for word in words:
        start = _start(word, pitch)
        spaces = min(
            max(round((start - end) / pitch), bool(pieces) and start - end > MIN_SPACE * pitch), MAX_SPACES
        )
        pieces.append(" " * spaces + word.text)
        end = word.left + word.right - start
    return "".join(pieces)
