"""Read the marks of text that runs up, down or upside down, on a sheet that is turned to suit it."""

from collections.abc import Callable

from oatmill.formats.pdf.annotations.handles import annotations
from oatmill.formats.pdf.marks.closeup import grown
from oatmill.formats.pdf.marks.pen_strikes import PEN_ANNOTATIONS
from oatmill.formats.pdf.marks.squares import MAX_LABEL_GAP_EM, overlap
from oatmill.formats.pdf.native import Suspects
from oatmill.formats.pdf.page import PdfPage
from oatmill.formats.pdf.pdfium import raw
from oatmill.formats.pdf.styles import moved
from oatmill.geometry import Matrix, Rect, compose, invert, quarter_turns, transform, union
from oatmill.model import Sheet, Word

QUARTER_TURN = 90
# A strike lies at least this far inside a word's box, and a table's border at its edge.
MIN_DEPTH_EM = 0.25

ReadMarks = Callable[[PdfPage, Sheet, Matrix, Suspects], None]


def read_turned_marks(
    page: PdfPage, sheet: Sheet, to_sheet: Matrix, frames: list[Rect], read: ReadMarks
) -> None:
    """Run `read` on each direction's words, if a shape near them may be a strike or a check box."""
    turned = [word for word in sheet.words if word.style.angle]
    is_reviewed = bool(annotations(page, raw.FPDF_ANNOT_STRIKEOUT, *PEN_ANNOTATIONS))
    for angle in sorted({word.style.angle for word in turned if not word.style.angle % QUARTER_TURN}):
        own = [word for word in turned if word.style.angle == angle]
        if is_reviewed or _may_be_marked(own, sheet.rulings, frames):
            _read_upright(page, sheet, to_sheet, own, read)


def _may_be_marked(words: list[Word], rulings: list[Rect], frames: list[Rect]) -> bool:
    em = max([word.style.size for word in words])
    bounds, is_steep = union([word.rect for word in words]), words[0].style.angle != 2 * QUARTER_TURN
    reach = grown(bounds, MAX_LABEL_GAP_EM * em)
    if any(overlap(frame, reach) for frame in frames):
        return True
    along = [r for r in rulings if overlap(r, bounds) and (r[3] - r[1] > r[2] - r[0]) == is_steep]
    cores = (grown(word.rect, -MIN_DEPTH_EM * word.style.size) for word in words)
    return bool(along) and any(overlap(core, ruling) for core in cores for ruling in along)


def _read_upright(page: PdfPage, sheet: Sheet, to_sheet: Matrix, own: list[Word], read: ReadMarks) -> None:
    turn = quarter_turns(-own[0].style.angle // QUARTER_TURN, sheet.width, sheet.height)
    back, to_upright = invert(turn), compose(to_sheet, turn)
    paths, suspects = page.native.paths(to_upright)
    upright = Sheet(sheet.number, *transform((0, 0, sheet.width, sheet.height), turn)[2:], sheet.to_per_mille)
    upright.words = [moved(word, turn) for word in own]
    upright.rulings, upright.shades, upright.curves, upright.dots = paths
    before = [(word.text, word.struck) for word in upright.words]
    read(page, upright, to_upright, suspects)
    if before == [(word.text, word.struck) for word in upright.words]:
        return
    words = [moved(word, back) for word in upright.words]
    for word, marked in zip(words, upright.words, strict=True):
        word.struck = marked.struck
    old = set(map(id, own))
    first = next(at for at, word in enumerate(sheet.words) if id(word) in old)
    sheet.words = [*sheet.words[:first], *words, *[w for w in sheet.words[first:] if id(w) not in old]]
    sheet.has_strikes |= upright.has_strikes
