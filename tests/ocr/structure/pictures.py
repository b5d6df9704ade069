"""Small pictures of drawn pages. Positions are points from the bottom left of a page of 320 by 200."""

import numpy as np

from oatmill.ocr.structure.drawing import find_drawing
from tests.pdfs import PROSE, content_pdf, picture_of, show_lines

WIDTH, HEIGHT, SCALE = 320, 200, 200 / 72


def picture(content):
    """The content, under two lines of body text."""
    body = show_lines(PROSE[:2], 10, 185, 10)
    return picture_of(content_pdf(body + content, MediaBox=[0, 0, WIDTH, HEIGHT]))


def drawing_of(content, languages="eng"):
    return find_drawing(picture(content), languages)


def in_points(rect):
    """Left, bottom, right and top."""
    left, top, right, bottom = (edge / SCALE for edge in rect)
    return (left, HEIGHT - bottom, right, HEIGHT - top)


def line(x0, y0, x1, y1, style="0.6 w"):
    return f" q {style} {x0} {y0} m {x1} {y1} l S Q "


def changed_pixels(one, other):
    """Count the pixels that are ink in one picture and paper in the other."""
    return np.count_nonzero(np.abs(np.asarray(one, int) - np.asarray(other, int)) > 128)
