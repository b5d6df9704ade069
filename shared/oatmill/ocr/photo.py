"""Find a sheet of paper in a photograph, and flatten it as if it had been scanned."""

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from oatmill.geometry import Projection
from oatmill.ocr.ink import paper
from oatmill.ocr.strokes import Pixels
from oatmill.ocr.unread import find_unread

Corners = NDArray[np.float32]  # x and y of four, clockwise from the top left

WORKING_SIDE_PIXELS = 400
# Of the picture: a smaller shape is a label or a window, and a larger one a scan with a dark rim.
MIN_SHEET_SHARE, MAX_SHEET_SHARE = 0.12, 0.9
# An outline is a quadrilateral if it strays from one by no more than this share of its length.
MAX_STRAY_SHARE = 0.02
# A sheet is this many times as light as what it lies on, in light or shade, along most of its edge.
MIN_LIGHTER, MIN_EDGE_SHARE = 1.12, 0.7
# At the working size, an edge is blurred over this many pixels.
EDGE_PIXELS = 4
# The gradients, in Canny's units, at which an edge goes on and begins. A shadow's edge is softer.
_EDGE_GRADIENTS = (20, 60)
_AS_LOGARITHM = (255 * np.log1p(np.arange(256) / 16) / np.log1p(255 / 16)).astype(np.uint8)


def flatten_sheet(grey: Image.Image, em: float) -> tuple[Image.Image, Projection] | None:
    """Return the sheet alone and the map back to the photograph, or None if the picture is no such thing."""
    step = max(round(max(grey.size) / WORKING_SIDE_PIXELS), 1)
    corners = _find_corners(np.asarray(grey.reduce(step)))
    if corners is None:
        return None
    corners = (corners + 0.5) * step
    if _has_print_around(grey, corners, em):
        return None
    top, right, bottom, left = np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1)
    width, height = round(max(top, bottom)), round(max(left, right))
    flat = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    to_photo = cv2.getPerspectiveTransform(flat, corners.astype(np.float32))
    terms = to_photo.ravel()[:8].tolist()
    sheet = grey.transform(
        (width, height), Image.Transform.PERSPECTIVE, terms, Image.Resampling.BICUBIC, fillcolor=paper(grey)
    )
    return sheet, Projection(to_photo.tolist())


def _find_corners(small: Pixels) -> Corners | None:
    # Closing wipes out the print, and the logarithm makes an edge as strong in shade as in light.
    bare = cv2.medianBlur(cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8)), 5)
    edges = cv2.dilate(cv2.Canny(cv2.LUT(bare, _AS_LOGARITHM), *_EDGE_GRADIENTS), np.ones((3, 3), np.uint8))
    hulls = map(cv2.convexHull, cv2.findContours(edges, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0])
    sheets = []
    for hull in hulls:
        if MIN_SHEET_SHARE <= cv2.contourArea(hull) / small.size <= MAX_SHEET_SHARE:
            outline = cv2.approxPolyDP(hull, MAX_STRAY_SHARE * cv2.arcLength(hull, True), True)
            if len(outline) == 4 and _is_lighter_within(bare, corners := _clockwise(outline[:, 0])):
                sheets.append(corners)
    # Both rims of the sheet's edge are outlines, and the inner one leaves the desk out.
    return min(sheets, key=cv2.contourArea, default=None)


def _clockwise(points: NDArray[np.generic]) -> Corners:
    corners = points.astype(np.float32)
    x, y = (corners - corners.mean(axis=0)).T
    corners = corners[np.argsort(np.arctan2(y, x))]
    sides = np.roll(corners, -1, axis=0) - corners
    return np.roll(corners, -int(np.argmax(sides[:, 0] / np.linalg.norm(sides, axis=1))), axis=0)


def _is_lighter_within(grey: NDArray[np.generic], corners: Corners) -> bool:
    """Tell a sheet from a printed frame, which has the same paper on both sides."""
    lighter = []
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        x, y = (end - start) / np.linalg.norm(end - start) * EDGE_PIXELS
        points = np.linspace(start, end, 20)[2:-2]
        limits = np.array(grey.shape[::-1]) - 1
        inside, outside = (
            grey[tuple(np.clip(points + shift, 0, limits).astype(int).T[::-1])].astype(float)
            for shift in ((-y, x), (y, -x))
        )
        lighter.append(inside >= MIN_LIGHTER * (outside + 1))
    return bool(np.mean(lighter) >= MIN_EDGE_SHARE)


def _has_print_around(grey: Image.Image, corners: Corners, em: float) -> bool:
    """A light panel on a slide looks like a sheet too, and what is printed around it must not be cut off."""
    around = grey.copy()
    ImageDraw.Draw(around).polygon(corners.ravel().tolist(), fill=255)
    return bool(find_unread(around, [], em))
