"""Marks that are drawn and not typed: strikes through words, check boxes, ticks and minus signs.

The compiled reader picks out the few shapes that may be any of these. Geometry sorts out most of those, and
what is left is drawn, to see what a person sees there.
"""

from oatmill.formats.pdf.marks.check_boxes import read_check_boxes
from oatmill.formats.pdf.marks.pictured_boxes import pictured_frames
from oatmill.formats.pdf.marks.signs import read_minuses, read_ticks
from oatmill.formats.pdf.marks.strikes import read_strikes
from oatmill.formats.pdf.marks.turned import read_turned_marks
from oatmill.formats.pdf.marks.typed_boxes import EMPTY_BOXES, EMPTY_BRACKETS, tick_brackets, tick_typed_boxes
from oatmill.formats.pdf.native import Suspects
from oatmill.formats.pdf.page import PdfPage
from oatmill.geometry import Matrix
from oatmill.model import Sheet


def read_marks(page: PdfPage, sheet: Sheet, to_sheet: Matrix, suspects: Suspects) -> None:
    """Mark the sheet's struck words, give it a word for each box or sign, and take their shapes off it."""
    _read_upright_marks(page, sheet, to_sheet, suspects)
    if page.has_turned_words:
        read_turned_marks(page, sheet, to_sheet, suspects.frames, _read_upright_marks)


def _read_upright_marks(page: PdfPage, sheet: Sheet, to_sheet: Matrix, suspects: Suspects) -> None:
    lines = [mark for mark in suspects.pen_marks if not mark.is_tick]
    read_strikes(page, sheet, to_sheet, suspects.strokes, lines)
    if any(box in page.text for box in EMPTY_BOXES):
        tick_typed_boxes(sheet)
    if any(pair in page.text for pair in EMPTY_BRACKETS):
        tick_brackets(sheet)
    frames = suspects.frames + pictured_frames(page, sheet, to_sheet) if sheet.pictures else suspects.frames
    if frames or len(suspects.fills) > 1:
        read_check_boxes(page, sheet, to_sheet, frames, suspects.fills)
    if ticks := [mark.rect for mark in suspects.pen_marks if mark.is_tick]:
        read_ticks(page, sheet, to_sheet, ticks)
    if suspects.dashes:
        read_minuses(page, sheet, to_sheet, suspects.dashes)
