"""Marks that are drawn and not typed: strikes through words, and check boxes.

The compiled reader picks out the few shapes that may be either. Geometry sorts out most of those, and what
is left is drawn, to see what a person sees there.
"""

from oatmill.formats.pdf.marks.check_boxes import read_check_boxes
from oatmill.formats.pdf.marks.pictured_boxes import pictured_frames
from oatmill.formats.pdf.marks.strikes import read_strikes
from oatmill.formats.pdf.marks.typed_boxes import EMPTY_BOXES, tick_typed_boxes
from oatmill.formats.pdf.native import Suspects
from oatmill.formats.pdf.page import PdfPage
from oatmill.geometry import Matrix
from oatmill.model import Sheet


def read_marks(page: PdfPage, sheet: Sheet, to_sheet: Matrix, suspects: Suspects) -> None:
    """Mark the sheet's struck words, give it a word for each check box, and take their shapes off it."""
    read_strikes(page, sheet, to_sheet, suspects.strokes)
    if any(box in page.text for box in EMPTY_BOXES):
        tick_typed_boxes(sheet)
    frames = suspects.frames + pictured_frames(page, sheet, to_sheet) if sheet.pictures else suspects.frames
    if frames or len(suspects.fills) > 1:
        read_check_boxes(page, sheet, to_sheet, frames, suspects.fills)
