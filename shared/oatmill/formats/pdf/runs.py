"""A page's runs: the stretches of text that PDFium reports as one rectangle each."""

from itertools import repeat

from oatmill.formats.pdf.page import PdfPage, clean
from oatmill.model import Block


def read_runs(page: PdfPage) -> list[Block]:
    texts, boxes = page.native.runs(page.text, page.user_to_per_mille)
    is_clean = page.text.isascii() or "".join(texts).isprintable()
    return list(zip(texts if is_clean else map(clean, texts), boxes, repeat(None)))


def count_words(page: PdfPage) -> int:
    """Count on the page's own text, so that the figure is the same whichever exports are made."""
    text = page.without_hidden(page.text)
    return page.native.count_shown_words(text) if page.is_cropped else len(text.split())
