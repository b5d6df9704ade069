"""Tell the paper's edges and folds from the rulings that are printed on it."""

from oatmill.ocr.structure.marks import Bounds
from oatmill.ocr.structure.rulings import MAX_MISS_LETTERS, Line

# The paper's edge lies within this share of the picture's side.
MARGIN_SHARE = 0.03
# A fold or a side bar runs down at least this share of the picture.
MIN_FOLD_SHARE = 0.75


def without_edges(
    level: list[Line], upright: list[Line], size: tuple[int, int], letter: int
) -> tuple[list[Line], list[Line]]:
    """A table that fills the picture keeps its frame and columns, since its inner rulings meet them."""
    (width, height), miss = size, MAX_MISS_LETTERS * letter
    inner_level = [line for line in level if _is_inner(line, height)]
    # Where no upright meets a ruling there is no grid, and the paper may lie anywhere in the picture.
    if not any(_crosses(line, inner_level, miss) for line in upright):
        return inner_level, []
    upright = [
        line
        for line in upright
        if (_is_inner(line, width) and line.end - line.start < MIN_FOLD_SHARE * height)
        or _crosses(line, inner_level, miss)
    ]
    inner_upright = [line for line in upright if _is_inner(line, width)]
    return [line for line in level if _is_inner(line, height) or _crosses(line, inner_upright, miss)], upright


def is_side_bar(shade: Bounds, size: tuple[int, int]) -> bool:
    """Tell whether a shade runs down one edge of the paper, and so is no part of a table."""
    (left, top, right, bottom), (width, height) = shade, size
    is_at_edge = (left < MARGIN_SHARE * width) != (right > (1 - MARGIN_SHARE) * width)
    return is_at_edge and bottom - top >= MIN_FOLD_SHARE * height


def _is_inner(line: Line, side: int) -> bool:
    return MARGIN_SHARE * side < line.middle < (1 - MARGIN_SHARE) * side


def _crosses(line: Line, across: list[Line], miss: float) -> bool:
    at = line.middle
    return any(
        other.start - miss <= at <= other.end + miss and line.start - miss <= other.middle <= line.end + miss
        for other in across
    )
