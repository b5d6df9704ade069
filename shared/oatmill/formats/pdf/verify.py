"""Draw a native page, read it with OCR, and find the numbers and signs about which the two disagree."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from PIL import Image, ImageOps

from oatmill.formats.pdf.page import PdfPage
from oatmill.formats.pdf.render import hiding, render
from oatmill.formats.pdf.styles import angle_of
from oatmill.formats.pdf.words import read_words
from oatmill.geometry import Rect, area, compose, intersection, invert, to_box
from oatmill.model import Disagreement, Word
from oatmill.ocr.figures import disagree, figures, is_numeric, is_readable
from oatmill.ocr.ink import paper
from oatmill.ocr.recognize import Recognizer

# The page is read at half of this, and doubtful places are cut from the whole.
DPI = 400
# A doubt is raised only if the place reads the same at each of these sizes.
CLOSE_EM_PIXELS = (36, 52, 44)
MIN_CONFIDENCE = 0.7
# Below this a drawn digit is too coarse to read.
MIN_SIZE_POINTS = 4.0
# Room before a word for a sign that the text has lost, and the least room on either side.
SIGN_EM, MARGIN_EM = 1.0, 0.08
# Tesseract takes as long to start as to read this many cuttings, so they go to it on one sheet.
_MAX_CUTTINGS = 150
_CLOSE_DPI = 300
_BAND_POINTS = 8


def find_disagreements(page: PdfPage, recognizer: Recognizer) -> tuple[Disagreement, ...]:
    sheet, to_sheet = read_words(page)
    if not sheet.words:
        return ()
    with hiding(page, text=False):
        picture = render(page, DPI)
    picture = picture.rotate(
        -angle_of((1.0, 0.0), compose(invert(page.user_to_shown), to_sheet)), expand=True
    )
    scale = picture.width / sheet.width
    seen, native = _Rows(recognizer.read_upright(picture.reduce(2), 36 * scale)), _Rows(sheet.words)
    doubts = []
    for word in filter(_can_be_checked, sheet.words):
        place = _place(word, native, picture, scale)
        if area(place) and disagree(word.text, "".join(other.text for other in seen.touching(place))):
            doubts.append((word, _cutting(picture, place, scale), ""))
    for em_pixels in CLOSE_EM_PIXELS:
        cuttings = [_enlarged(cutting, em_pixels / (word.style.size * scale)) for word, cutting, _ in doubts]
        readings = _read(cuttings, em_pixels, recognizer)
        doubts = [
            (word, cutting, reading)
            for (word, cutting, before), (reading, confidence) in zip(doubts, readings, strict=True)
            if _confirms(word.text, before, reading, confidence)
        ]
    return tuple(
        Disagreement(page.number, to_box(word.rect, sheet.to_per_mille), word.text, reading)
        for word, _, reading in doubts
    )


class _Rows:
    """Finds words by their place."""

    def __init__(self, words: Iterable[Word]) -> None:
        self._bands = defaultdict[int, list[Word]](list)
        for word in words:
            self._bands[int((word.top + word.bottom) / 2 // _BAND_POINTS)].append(word)

    def touching(self, rect: Rect) -> list[Word]:
        """Return, from the left, the words that reach into a rectangle and are level with it."""
        left, top, right, bottom = rect
        bands = range(int(top // _BAND_POINTS), int(bottom // _BAND_POINTS) + 1)
        near = (word for band in bands for word in self._bands.get(band, ()))
        found = (
            w for w in near if w.left < right and w.right > left and top < (w.top + w.bottom) / 2 < bottom
        )
        return sorted(found, key=lambda word: word.left)


def _can_be_checked(word: Word) -> bool:
    return not word.style.angle and word.style.size >= MIN_SIZE_POINTS and is_readable(word.text)


def _place(word: Word, native: _Rows, picture: Image.Image, scale: float) -> Rect:
    """Return a word's box, with the room before it unless another word or a line takes that up."""
    margin, whole = MARGIN_EM * word.style.size, (0.0, 0.0, picture.width / scale, picture.height / scale)
    bare = intersection(whole, (word.left - margin, word.top, word.right + margin, word.bottom))
    if not area(bare) or not is_numeric(word.text):
        return bare
    room = (max(word.left - SIGN_EM * word.style.size, 0.0), bare[1], bare[0], bare[3])
    left = max([room[0], *(other.right + margin for other in native.touching(room) if other is not word)])
    if left >= bare[0]:
        return bare
    edge = picture.crop(
        (int(left * scale), int(bare[1] * scale), int(left * scale) + 1, int(bare[3] * scale) + 1)
    )
    return (left, *bare[1:]) if len(edge.getcolors() or ()) == 1 else bare


def _cutting(picture: Image.Image, place: Rect, scale: float) -> Image.Image:
    """Return a place as dark print on white."""
    left, top, right, bottom = (int(edge * scale) for edge in place)
    cutting = ImageOps.autocontrast(picture.crop((left, top, right + 1, bottom + 1)))
    return ImageOps.invert(cutting) if paper(cutting) < 128 else cutting


def _enlarged(cutting: Image.Image, factor: float) -> Image.Image:
    return ImageOps.scale(cutting, factor, Image.Resampling.LANCZOS)


def _read(
    cuttings: Sequence[Image.Image], em_pixels: int, recognizer: Recognizer
) -> Iterator[tuple[str, float]]:
    """Yield what OCR reads on each cutting, and its confidence."""
    pitch, unit = 2 * em_pixels, 72 / _CLOSE_DPI
    for start in range(0, len(cuttings), _MAX_CUTTINGS):
        some = cuttings[start : start + _MAX_CUTTINGS]
        sheet = Image.new("L", (max(cutting.width for cutting in some) + pitch, pitch * len(some)), 255)
        for row, cutting in enumerate(some):
            sheet.paste(cutting, (pitch // 2, row * pitch + (pitch - cutting.height) // 2))
        rows = defaultdict[int, list[Word]](list)
        for word in recognizer.read_upright(sheet, _CLOSE_DPI, one_block=True):
            rows[int((word.top + word.bottom) / 2 / unit // pitch)].append(word)
        for words in map(rows.__getitem__, range(len(some))):
            yield "".join(w.text for w in words), min((w.confidence or 0 for w in words), default=0)


def _confirms(native: str, before: str, reading: str, confidence: float) -> bool:
    """Tell whether a closer reading is a number or sign, the same as the last, and not the native one."""
    # Tesseract is never sure which of its dashes a minus is.
    is_sure = confidence >= MIN_CONFIDENCE or figures(reading) == f"-{figures(native)}"
    is_steady = figures(reading) == figures(before or reading)
    return is_sure and is_steady and is_numeric(reading) and disagree(native, reading)
