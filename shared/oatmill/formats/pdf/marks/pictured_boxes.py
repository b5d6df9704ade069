"""Find the frames of check boxes that are small pictures, as a word processor's templates often have."""

from oatmill.formats.pdf.marks.closeup import MIN_CONTRAST, Closeup
from oatmill.formats.pdf.page import PdfPage
from oatmill.geometry import Matrix, Rect
from oatmill.model import Sheet

# The sides of such a picture, with its margin.
MIN_SIDE_PT, MAX_SIDE_PT, MAX_SIDE_RATIO = 7.0, 24.0, 1.25
# More small pictures than this are a map's symbols, or the tiles of a large one.
MAX_PICTURES = 100
# A side of a frame is inked for this share of the frame's length. An icon has more ink within.
MIN_SIDE_SHARE, MAX_INK_SHARE = 0.9, 0.6


def pictured_frames(page: PdfPage, sheet: Sheet, to_sheet: Matrix) -> list[Rect]:
    rects = [picture.rect for picture in sheet.pictures if _is_small_square(picture.rect)]
    if len(rects) > MAX_PICTURES or not (closeup := Closeup.of(page, to_sheet, rects)):
        return []
    return [frame for rect in rects if (frame := _frame_in(rect, closeup)) and _is_small_square(frame)]


def _is_small_square(rect: Rect) -> bool:
    short, long = sorted((rect[2] - rect[0], rect[3] - rect[1]))
    return short >= MIN_SIDE_PT and long <= min(MAX_SIDE_PT, MAX_SIDE_RATIO * short)


def _frame_in(rect: Rect, closeup: Closeup) -> Rect | None:
    """Return the bounds of a picture's ink, if they are four straight sides round a light inside."""
    columns = closeup.columns(rect)
    darkest, lightest = min(map(min, columns)), max(map(max, columns))
    dark = min((darkest + lightest) / 2, lightest - MIN_CONTRAST)
    ink = [[grey < dark for grey in column] for column in columns]
    across, down = [sum(column) for column in ink], [sum(row) for row in zip(*ink, strict=True)]
    xs, ys = ([at for at, count in enumerate(counts) if count] for counts in (across, down))
    if not xs:
        return None
    width, height = xs[-1] + 1 - xs[0], ys[-1] + 1 - ys[0]
    # The outermost line of pixels may be blurred, so the next counts too.
    sides = [max(across[at] for at in edge) / height for edge in (xs[:2], xs[-2:])]
    sides += [max(down[at] for at in edge) / width for edge in (ys[:2], ys[-2:])]
    if min(sides) < MIN_SIDE_SHARE or sum(across) > MAX_INK_SHARE * width * height:
        return None
    left, top, right, bottom = rect
    x, y = (right - left) / len(across), (bottom - top) / len(down)
    return (left + x * xs[0], top + y * ys[0], left + x * (xs[-1] + 1), top + y * (ys[-1] + 1))
