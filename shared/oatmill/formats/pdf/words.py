"""A page's words, with boxes and styles, on a sheet that is turned so that most of them are upright."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from oatmill.formats.pdf.accents import text_with_accents_placed
from oatmill.formats.pdf.letterspacing import join_spaced_letters
from oatmill.formats.pdf.page import PdfPage, clean
from oatmill.formats.pdf.styles import style_of
from oatmill.formats.pdf.typed_over import join_typed_pieces
from oatmill.formats.pdf.vertical_text import FIRST_IDEOGRAPH, is_vertical, vertical_words
from oatmill.geometry import Matrix, compose, invert, quarter_turns
from oatmill.model import Sheet, Style

_IDEOGRAPH = re.compile(f"[{FIRST_IDEOGRAPH}-\ud7ff]")


def read_words(page: PdfPage) -> tuple[Sheet, Matrix]:
    """Return the sheet with its words, and the map from user coordinates onto it."""
    text = page.without_hidden(text_with_accents_placed(page))
    settings, counts = page.native.find_words(text, page.may_have_tracked_spaces)
    styles = [style_of(setting, page.user_to_shown, page.user_unit) for setting in settings]
    if turns := _turns_to_upright(styles, counts):
        turned = {style: replace(style, angle=(style.angle + 90 * turns) % 360) for style in set(styles)}
        styles = [turned[style] for style in styles]
    page.has_turned_words = any(style.angle for style in styles)
    sheet, to_sheet = _blank_sheet(page, turns)
    words, letters = page.native.place_words(styles, to_sheet, sheet.width, sheet.height)
    if not letters.isascii():
        for word in () if letters.isprintable() else words:
            word.text = clean(word.text)
        if _IDEOGRAPH.search(letters) and is_vertical(words):
            sheet, to_sheet = _blank_sheet(page, (turns + 3) % 4)
            tokens = [
                (text[start:end], start, styles[setting]) for start, end, setting in page.native.tokens()
            ]
            words = list(vertical_words(page, tokens, to_sheet))
            copies = page.native.copies(words)
            words = [word for position, word in enumerate(words) if position not in copies]
    sheet.words = join_spaced_letters(join_typed_pieces(words, page, to_sheet), page.text)
    return sheet, to_sheet


def _blank_sheet(page: PdfPage, turns: int) -> tuple[Sheet, Matrix]:
    to_upright = quarter_turns(turns, page.width, page.height)
    width, height = (page.height, page.width) if turns % 2 else (page.width, page.height)
    sheet = Sheet(page.number, width, height, compose(invert(to_upright), page.shown_to_per_mille))
    return sheet, compose(page.user_to_shown, to_upright)


def _turns_to_upright(styles: Sequence[Style], counts: Sequence[int]) -> int:
    if not any(style.angle for style in styles):
        return 0
    words = Counter[int]()
    for style, count in zip(styles, counts, strict=True):
        words[style.angle] += count
    return max(range(4), key=lambda turns: words[-90 * turns % 360])
