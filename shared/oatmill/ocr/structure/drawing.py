"""Part what is drawn in a picture from what is written in it."""

import numpy as np
from msgspec import Struct
from PIL import Image

from oatmill.geometry import Rect
from oatmill.ocr.ink import whiten
from oatmill.ocr.structure.check_boxes import CheckBox, erase_check_box, find_check_boxes
from oatmill.ocr.structure.edges import is_side_bar, without_edges
from oatmill.ocr.structure.marks import Bounds, Pixels, darkness_of, ink_of, letter_height
from oatmill.ocr.structure.repeated_boxes import find_repeated_boxes
from oatmill.ocr.structure.rulings import Line, erase_lines, find_lines, lines_to_rulings
from oatmill.ocr.structure.shades import (
    find_dark_bands,
    find_shades,
    invert_band,
    whiten_panels,
    without_shades,
)
from oatmill.ocr.structure.shapes import find_shapes, is_shaded_cell
from oatmill.ocr.structure.strikes import find_crossing_lines

# Some letters of these languages are squares, such as 口 and ם.
_SQUARE_SCRIPTS = ("chi", "jpn", "kor", "heb", "yid")
_GREY_TO_RGB = 0x010101


class Drawing(Struct):
    """What is drawn in a picture, in pixels."""

    writing: Image.Image  # the picture without rulings and check boxes, with all print dark on white
    rulings: list[Rect]
    shades: list[tuple[Rect, int]]  # with their grey as 0xRRGGBB
    boxes: list[CheckBox]
    shapes: list[Bounds] = []  # all else that is larger than a letter
    lined: Image.Image | None = None  # the writing with its level rulings, if it has any
    crossing: list[Rect] = []  # the level lines that run through print, and may strike it


def find_drawing(picture: Image.Image, languages: str = "") -> Drawing:
    """Find what is drawn in a straightened grey picture that still has its tints."""
    grey = np.array(picture)
    darkness = darkness_of(grey)
    letter = letter_height(darkness)
    bands = list(find_dark_bands(grey, letter))
    for bounds, tint in bands:
        invert_band(grey, bounds, tint, letter)
    shades = [*bands, *find_shades(grey, letter)]
    whiten_panels(grey, letter)
    darkness = darkness_of(grey, 2 * letter)
    ink = ink_of(darkness)
    has_square_letters = any(code in languages for code in _SQUARE_SCRIPTS)
    boxes = find_check_boxes(darkness, ink, letter, has_square_letters=has_square_letters)
    if not has_square_letters:
        boxes += find_repeated_boxes(ink, letter, boxes)
    level, upright = find_lines(grey, darkness, ink, letter)
    crossing = list(find_crossing_lines(darkness, ink, letter))
    unruled = [line for line in crossing if not any(line.lies_on(other, letter / 4) for other in level)]

    def erased(pixels: Pixels, level: list[Line]) -> Image.Image:
        if level or upright:
            erase_lines(pixels, darkness, ink, level, upright)
        for box in boxes:
            erase_check_box(pixels, ink, box)
        return whiten(Image.fromarray(without_shades(pixels, shades)))

    lined = erased(grey.copy(), []) if level or unruled else None
    writing = erased(grey, level + unruled)
    rulings = lines_to_rulings(*without_edges(level, upright, picture.size, letter), letter)
    return Drawing(
        writing,
        rulings,
        [(bounds, tint * _GREY_TO_RGB) for bounds, tint in shades if not is_side_bar(bounds, picture.size)],
        [box for box in boxes if not box.frame],
        [shape for shape in find_shapes(grey, letter) if not is_shaded_cell(shape, grey, rulings, letter)],
        lined,
        [(line.start, line.middle, line.end, line.middle) for line in crossing],
    )
