"""Tell whether the two sides of a channel are labels and their values, which are read across."""

import re

from oatmill.layout.lexicon import POSTAL_LINE
from oatmill.layout.order.labels import MAX_LABEL_WORDS
from oatmill.layout.text.fragments import Fragment

# A side holds page or item numbers if this many of its lines are figures, level with a line on the other.
MIN_FIGURE_SHARE, LEVEL_PT = 0.6, 3.0
# A side heading is larger than its text; a label is hardly larger than its value.
MIN_VALUE_SIZE_RATIO = 0.88
# Each value has one colon, and may have several lines.
MIN_COLON_SHARE = 0.15
MAX_LINES_A_LABEL = 2
# What is further from a value that follows its colon is in another block.
MIN_FAR_GAP_EM = 8.0
# Fewer lines end alike by chance.
MIN_VALUES = 3

_FIGURE = re.compile(r"[(\[]?(?:[\W\d]{1,14}|[ivxlc]{1,6}|[A-Z][-.]?\d[\d.]*)[)\]]?")


def are_pairs(left: list[Fragment], right: list[Fragment]) -> bool:
    """Labels and their values, entries and their page numbers, or numbers and what they count."""
    if 2 * sum([line.style.entered for line in right]) >= len(right):
        return True
    if 2 * sum([line.text[-1] in ":：" or line.style.entered for line in left]) > len(left):
        return True
    if are_colons(left) and (any(line.text == ":" for line in left) or _gap_em(left, right) < MIN_FAR_GAP_EM):
        return True
    if are_colons(right) or _are_bold_labels(left, right):
        return True
    return (
        _are_figures_beside(left, right) or _are_figures_beside(right, left) or _are_flush_values(left, right)
    )


def _are_flush_values(left: list[Fragment], right: list[Fragment]) -> bool:
    """Tell whether the right's lines end alike, most with digits, and each is level with a short label."""
    if len(right) < MIN_VALUES or any(abs(line.right - right[0].right) > 1 for line in right):
        return False
    labels = {round(line.bottom): line for line in left}
    for value in right:
        label = labels.get(round(value.bottom))
        if not (label and len(label.words) <= MAX_LABEL_WORDS and label.text[0].isupper()):
            return False
        if POSTAL_LINE.search(label.text) or POSTAL_LINE.search(value.text):
            return False
    return 2 * sum(any(map(str.isdigit, line.text)) for line in right) > len(right)


def _gap_em(left: list[Fragment], right: list[Fragment]) -> float:
    """Return how far the right is from the values on the left that follow a colon."""
    end = max([line.right for line in left if line.text[0] in ":："])
    return (min([line.left for line in right]) - end) / left[0].size


def are_colons(lines: list[Fragment]) -> bool:
    """Tell whether colons are lined up here, apart from their labels."""
    return sum([line.text[0] in ":：" for line in lines]) >= MIN_COLON_SHARE * len(lines)


def _are_bold_labels(left: list[Fragment], right: list[Fragment]) -> bool:
    """Tell whether the left has short bold lines only, with light text beginning level with most of them."""
    # Lines above and below the right's may be another block's.
    top, bottom = min([line.top for line in right]), max([line.bottom for line in right])
    edge = max([line.right for line in left]) - MIN_FAR_GAP_EM * left[0].size
    left = [
        line for line in left if line.bold or (line.right > edge and top < line.bottom and line.top < bottom)
    ]
    # Side headings have paragraphs beside them.
    if len(left) < 2 or len(right) > MAX_LINES_A_LABEL * len(left):
        return False
    if not all(line.bold and len(line.words) <= MAX_LABEL_WORDS for line in left):
        return False
    size = min([line.size for line in left])
    levels = {
        round(line.bottom / LEVEL_PT) + step
        for line in right
        if not line.bold and line.size >= MIN_VALUE_SIZE_RATIO * size
        for step in (-1, 0, 1)
    }
    return sum(round(line.bottom / LEVEL_PT) in levels for line in left) > MIN_FIGURE_SHARE * len(left)


def _are_figures_beside(lines: list[Fragment], others: list[Fragment]) -> bool:
    figures = [line for line in lines if _FIGURE.fullmatch(line.text)]
    if len(figures) <= MIN_FIGURE_SHARE * len(lines):
        return False
    levels = {round(line.bottom / LEVEL_PT) + step for line in others for step in (-1, 0, 1)}
    return sum(round(line.bottom / LEVEL_PT) in levels for line in figures) > MIN_FIGURE_SHARE * len(lines)
