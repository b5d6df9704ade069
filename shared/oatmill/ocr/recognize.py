"""From a picture of text, however it lies, to upright words that know their place on it."""

import math
import re
from contextlib import suppress
from functools import partial, reduce
from statistics import median

from msgspec.structs import replace
from PIL import Image, ImageOps

from oatmill.errors import Unreadable
from oatmill.geometry import (
    IDENTITY,
    Matrix,
    Rect,
    compose,
    invert,
    quarter_turns,
    rotation,
    scaling,
    transform,
    union,
)
from oatmill.model import OcrResult, Style, Word
from oatmill.model.sheet import ASCENT_EM, DESCENT_EM, Language
from oatmill.ocr import DEFAULT_ENGINE, ENGINES, auto, tesseract
from oatmill.ocr.entries import find_lone_digits, has_entries
from oatmill.ocr.ink import ink, is_blank, paper, whiten
from oatmill.ocr.interface import OcrLine, Output
from oatmill.ocr.language import language_of_script, other_language
from oatmill.ocr.photo import flatten_sheet
from oatmill.ocr.reread import doubtful_turned_words, is_doubtful, read_again
from oatmill.ocr.signs import mend_signs
from oatmill.ocr.skew import find_lines
from oatmill.ocr.structure.drawing import Drawing, find_drawing
from oatmill.ocr.structure.shapes import shapes_to_curves
from oatmill.ocr.structure.strikes import mark_strikes
from oatmill.ocr.structure.words import set_words
from oatmill.ocr.unread import MIN_LEGIBLE, find_unread

# Turning a picture blurs it. Tesseract copes with less than this angle, and a table's rows stay apart if
# they rise by less than this across the picture.
MIN_SKEW_DEGREES, MIN_RISE_PIXELS = 0.4, 7
# A page that lies the wrong way round is read with a confidence near 0.35.
MAX_TURNED_CONFIDENCE = 0.6
MIN_GAIN_BY_TURNING = 0.12
MIN_PICTURE_CONFIDENCE = 0.5
PROBE_INCHES, SCRIPT_PROBE_INCHES = (5.0, 1.5), (6.0, 3.0)
# Cyrillic and Greek, which share letters with Latin, are read as English with a confidence near 0.4.
MAX_OTHER_SCRIPT_CONFIDENCE = 0.65
# The models of two languages differ in their confidence by this much, even where both are right.
MAX_LOSS_BY_LANGUAGE = 0.05
# Ascender to descender, as a share of the em in common text faces.
LINE_HEIGHT_EM = 0.92
ASCENDER_EM = 0.68
_TALL = re.compile("[A-Z0-9bdfhkl]")
# Tesseract's estimate of a line's height wavers by this much within one paragraph.
SIZE_TOLERANCE = 0.17
MIN_SAMPLE_WORDS, USUAL_EM_POINTS = 5, 11
# No print is legible at a smaller size.
MIN_EM_PIXELS = 8

_TURNS = (None, Image.Transpose.ROTATE_270, Image.Transpose.ROTATE_180, Image.Transpose.ROTATE_90)


class Recognizer:
    """Reads pictures with one engine, until a `time.monotonic` deadline."""

    def __init__(
        self, languages: str, deadline: float, engine: str = DEFAULT_ENGINE, *, chooses_language: bool = False
    ) -> None:
        """If it chooses the language, it reads a page that is in another in that one, where it can."""
        self._chooses_language = chooses_language
        self._is_auto = engine == "auto"
        first = DEFAULT_ENGINE if self._is_auto else engine
        self._engine, self._used = ENGINES[first], {first: None}
        self._languages, self._deadline = languages, deadline

    def engine_name(self) -> str:
        """Return the name and version of each engine that has read, as `tool_version` shows them."""
        return "; ".join(f"{name} {ENGINES[name].version()}" for name in self._used)

    def recognize(self, grey: Image.Image, dpi: float) -> OcrResult:
        self._engine.require(self._languages)
        sheet, to_picture = flatten_sheet(grey, _usual_em([], dpi)) or (grey, IDENTITY)
        drawing, output, to_upright = self._first_reading(sheet, dpi)
        output, other = self._in_its_language(drawing.writing, output, dpi)
        output, unread = self._with_leftovers(drawing, output, dpi, can_be_read=other is None)
        output = Output(mend_signs(drawing.writing, output.lines, _usual_em(output.lines, dpi)))
        unit = 72 / dpi
        to_points = scaling(unit, unit)
        words = set_words([line for line in output.lines if not line.angle], drawing, unit)
        crossing, rulings = (
            [transform(rect, to_points) for rect in own] for own in (drawing.crossing, drawing.rulings)
        )
        rulings = mark_strikes(words, crossing, rulings)
        return OcrResult(
            drawing.writing.width * unit,
            drawing.writing.height * unit,
            reduce(compose, (invert(to_points), invert(to_upright), to_picture, to_points)),
            words + _turned_words(output.lines, unit),
            rulings,
            _text(output.lines),
            output.confidence,
            [transform(rect, to_points) for rect in unread],
            shades=[(transform(rect, to_points), colour) for rect, colour in drawing.shades],
            curves=shapes_to_curves(drawing.shapes, words, unit),
            other_language=other,
        )

    def read_picture(self, grey: Image.Image, dpi: float) -> OcrResult | None:
        """Return None for a picture without text: in a photograph Tesseract finds a few doubtful letters."""
        if is_blank(grey):
            return None
        result = self.recognize(ImageOps.expand(grey, round(dpi / 10), paper(grey)), dpi)
        has_word = any(len(word.text) > 1 and any(map(str.isalnum, word.text)) for word in result.words)
        return result if has_word and result.confidence >= MIN_PICTURE_CONFIDENCE else None

    def read_upright(self, grey: Image.Image, dpi: float, *, one_block: bool = False) -> list[Word]:
        """Return the words, in points, of a picture that is known to be clean, level and upright."""
        self._engine.require(self._languages)
        return _words(self._run(grey, dpi, one_block=one_block).lines, 72 / dpi)

    def _first_reading(self, grey: Image.Image, dpi: float) -> tuple[Drawing, Output, Matrix]:
        """Return what is drawn and what is read on the upright picture, and the map to that picture."""
        is_sideways, skew = find_lines(grey)
        level, to_level = _deskew(grey, skew)
        turns = self._best_turn(level, (1, 3, 0), dpi)[1] if is_sideways else 0
        drawing = find_drawing(_turn(level, turns), self._languages)
        output = self._run(drawing.writing, dpi)
        if not output.lines:
            # Page segmentation takes a few lone words for a picture.
            lone = self._run(drawing.writing, dpi, one_block=True)
            output = lone if lone.confidence > MAX_TURNED_CONFIDENCE else output
        if output.confidence < MAX_TURNED_CONFIDENCE:
            others = tuple(other for other in (2, 0, 1, 3) if other != turns)
            confidence, other = self._best_turn(level, others, dpi)
            if confidence > max(output.confidence + MIN_GAIN_BY_TURNING, 0.5):
                redrawn = find_drawing(_turn(level, other), self._languages)
                turned = self._run(redrawn.writing, dpi)
                if turned.confidence > output.confidence:
                    turns, drawing, output = other, redrawn, turned
        return drawing, output, compose(to_level, quarter_turns(turns, *level.size))

    def _in_its_language(
        self, grey: Image.Image, output: Output, dpi: float
    ) -> tuple[Output, Language | None]:
        """Return the best reading, and the page's language if that reading is in another."""
        if self._engine is not tesseract:
            return output, None  # PP-OCR has one model for all its languages
        installed, found = tesseract.installed_languages(), None
        if output.lines and output.confidence < MAX_OTHER_SCRIPT_CONFIDENCE:
            script = tesseract.find_script(
                _densest_piece(grey, dpi, SCRIPT_PROBE_INCHES), dpi, self._deadline
            )
            found = language_of_script(script, self._languages, installed)
        found = found or other_language(_text(output.lines), self._languages)
        if not found or not self._chooses_language or found.code not in installed:
            return output, found
        again = self._engine.run(grey, found.code, dpi, self._deadline)
        if again.confidence < output.confidence - MAX_LOSS_BY_LANGUAGE:
            return output, found
        self._languages = found.code
        return again, None

    def _with_leftovers(
        self, drawing: Drawing, output: Output, dpi: float, *, can_be_read: bool
    ) -> tuple[Output, list[Rect]]:
        """Read again what is unread or in doubt. Return the whole reading, and what is still unread."""
        grey, em = drawing.writing, _usual_em(output.lines, dpi)
        places = unread = find_unread(grey, output.lines, em)
        lone = find_lone_digits(grey, output.lines, em) if has_entries(output.lines) else []
        is_due = self._is_auto and (lone or auto.is_poor(output) or auto.has_doubtful_entries(output))
        if is_due and auto.can_read(self._languages):
            output, unread = self._with_ppocr(drawing, output, unread, dpi)
            places = unread
        elif self._engine is tesseract and is_doubtful(output.lines):
            places = [(0, 0, *grey.size)]
        elif self._engine is tesseract:
            places = places + lone
        places = places + doubtful_turned_words(output.lines)
        if places and can_be_read:
            # If time runs out, the first reading and its warning are better than none.
            with suppress(Unreadable):
                lines = read_again(
                    grey, output.lines, places, em, partial(self._run, dpi=dpi, one_block=True)
                )
                output, unread = replace(output, lines=lines), find_unread(grey, lines, _usual_em(lines, dpi))
        return output, unread

    def _with_ppocr(
        self, drawing: Drawing, output: Output, unread: list[Rect], dpi: float
    ) -> tuple[Output, list[Rect]]:
        output = auto.read_with_ppocr(drawing.writing, output, unread, dpi, self._deadline, drawing.lined)
        self._used["ppocr"] = None
        return output, find_unread(drawing.writing, output.lines, _usual_em(output.lines, dpi))

    def _best_turn(self, grey: Image.Image, choices: tuple[int, ...], dpi: float) -> tuple[float, int]:
        """Return the confidence and quarter turns at which a small piece of the picture reads best."""
        best = (0.0, choices[0])
        for turns in choices:
            piece = _densest_piece(_turn(whiten(grey), turns), dpi)
            confidence = self._run(piece, dpi, one_block=True).confidence
            best = max(best, (confidence, turns), key=lambda pair: pair[0])
            if confidence > MAX_TURNED_CONFIDENCE + MIN_GAIN_BY_TURNING:
                break
        return best

    def _run(self, grey: Image.Image, dpi: float, *, one_block: bool = False) -> Output:
        return self._engine.run(grey, self._languages, dpi, self._deadline, one_block=one_block)


def _deskew(grey: Image.Image, degrees: float) -> tuple[Image.Image, Matrix]:
    if abs(math.radians(degrees)) * grey.width < MIN_RISE_PIXELS and abs(degrees) < MIN_SKEW_DEGREES:
        return grey, IDENTITY
    level = grey.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=paper(grey))
    grown = (1.0, 0.0, 0.0, 1.0, (level.width - grey.width) / 2, (level.height - grey.height) / 2)
    return level, compose(rotation(-degrees, grey.width / 2, grey.height / 2), grown)


def _turn(grey: Image.Image, turns: int) -> Image.Image:
    method = _TURNS[turns]
    return grey if method is None else grey.transpose(method)


def _densest_piece(grey: Image.Image, dpi: float, size: tuple[float, float] = PROBE_INCHES) -> Image.Image:
    marks = ink(grey.reduce(3))
    width, height = (min(round(inches * dpi), side) for inches, side in zip(size, grey.size, strict=True))
    top = 3 * _densest(marks.resize((1, marks.height), Image.Resampling.BOX).tobytes(), height // 3)
    band = marks.crop((0, top // 3, marks.width, (top + height) // 3 + 1))
    left = 3 * _densest(band.resize((band.width, 1), Image.Resampling.BOX).tobytes(), width // 3)
    return grey.crop((left, top, min(left + width, grey.width), min(top + height, grey.height)))


def _densest(profile: bytes, length: int) -> int:
    return max(range(0, max(len(profile) - length, 1), 4), key=lambda at: sum(profile[at : at + length]))


def _words(lines: list[OcrLine], unit: float) -> list[Word]:
    if not lines:
        return []
    ems = list(map(_em, lines))
    usual = median(em for em, line in zip(ems, lines, strict=True) for _ in line.words)
    words = []
    for em, line in zip(ems, lines, strict=True):
        style = Style(max(round(unit * (usual if abs(em - usual) <= SIZE_TOLERANCE * usual else em), 1), 1.0))
        baseline = line.baseline * unit
        top, bottom = baseline - ASCENT_EM * style.size, baseline + DESCENT_EM * style.size
        for text, (left, _, right, _), confidence in line.words:
            words.append(Word(text, left * unit, top, right * unit, bottom, style, confidence))
    return words


def _turned_words(lines: list[OcrLine], unit: float) -> list[Word]:
    """Return the words of the lines that run sideways, each as thick as its line."""
    words = []
    for line in lines:
        if line.angle:
            left, _, right, _ = union(rect for _, rect, _ in line.words)
            style = Style(max(round(unit * (right - left) / LINE_HEIGHT_EM, 1), 1.0), angle=line.angle)
            for text, (_, top, _, bottom), confidence in line.words:
                words.append(
                    Word(text, left * unit, top * unit, right * unit, bottom * unit, style, confidence)
                )
    return words


def _usual_em(lines: list[OcrLine], dpi: float) -> float:
    """Return the pixels to the em of the body text, or a guess if too little is read to tell."""
    level = [line for line in lines if not line.angle]
    ems = [em for line in level for em in [_em(line)] * sum(sure >= MIN_LEGIBLE for _, _, sure in line.words)]
    return max(median(ems) if len(ems) >= MIN_SAMPLE_WORDS else USUAL_EM_POINTS * dpi / 72, MIN_EM_PIXELS)


def _em(line: OcrLine) -> float:
    """Tesseract overrates the height of small print, so its tall letters have a say."""
    ascents = [line.baseline - top for text, (_, top, _, _), _ in line.words if _TALL.search(text)]
    by_line = line.height / LINE_HEIGHT_EM
    return min(by_line, max(median(ascents) / ASCENDER_EM, by_line / 3)) if ascents else by_line


def _text(lines: list[OcrLine]) -> str:
    rows = ("\n" * line.starts_paragraph + " ".join(text for text, _, _ in line.words) for line in lines)
    return "\n".join(rows).strip()
