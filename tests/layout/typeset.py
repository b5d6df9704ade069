"""Pages for layout's tests, set word by word, in points from the top left of a 612 by 792 page."""

import textwrap
from functools import cache

import msgspec

from oatmill.geometry import scaling
from oatmill.layout.arrange import arrange
from oatmill.layout.document.finish import Finisher
from oatmill.layout.text.fragments import words_to_fragments
from oatmill.model import DocumentInfo, Section, Sheet, Style, Word
from oatmill.options import Options

LETTER_EM, SPACE_EM = 0.5, 0.3
SENTENCES = [
    "the miller weighed the oats before the morning delivery and wrote each figure into the ledger",
    "every sack was counted twice and marked with its harvest date before it left the upper floor",
    "a second inspection followed after the winter storm had closed the river road for nine days",
]

style_of = cache(Style)


def prose(name, sentences=3):
    """A paragraph that begins with `name`."""
    return f"{name} " + " while ".join(SENTENCES[at % 3] for at in range(sentences)) + "."


def line(text, x=72, y=100, size=10, bold=False, font="Serif", space=SPACE_EM, **looks):
    style, words = style_of(size, bold, font=font, **looks), []
    for word in text.split():
        right = x + LETTER_EM * size * len(word)
        words.append(Word(word, x, y, right, y + size, style))
        x = right + space * size
    return words


def lines(texts, x=72, y=100, size=10, leading=1.2, **looks):
    return [
        word
        for at, text in enumerate(texts)
        for word in line(text, x, y + at * leading * size, size, **looks)
    ]


def block(text, x=72, y=100, letters=90, indent=0, **looks):
    first, *rest = textwrap.wrap(text, letters, initial_indent=" " * indent)
    size = looks.get("size", 10)
    step = looks.pop("leading", 1.2)
    return line(first, x + indent * LETTER_EM * size, y, **looks) + lines(
        rest, x, y + step * size, leading=step, **looks
    )


def row_by_row(words):
    return sorted(words, key=lambda word: (word.top, word.left))


def sheet_of(words, number=1, **drawn):
    return Sheet(number, 612, 792, scaling(1000 / 612, 1000 / 792), words=list(words), **drawn)


def finished(*pages, outline=(), **options):
    """The elements of a document whose pages are sheets or lists of words."""
    options = Options(**options)
    drafts = []
    for number, page in enumerate(pages, 1):
        sheet = page if isinstance(page, Sheet) else sheet_of(page, number)
        drafts.append(Section(number, arrange(sheet, options.multicolumn, None).elements))
    return finish(drafts, DocumentInfo("pdf", len(pages), outline=list(outline)), options)


def finish(drafts, info, options):
    data = msgspec.msgpack.encode(drafts)
    copies = [msgspec.msgpack.decode(data, type=list[Section]) for _ in range(2)]
    return [
        element
        for section in Finisher(copies[0], info.outline, options, info.kind == "pdf").finish(copies[1])
        for element in section.elements
    ]


def texts(elements, *kinds):
    return [element.text for element in elements if not kinds or element.kind in kinds]


def first_words(elements):
    return [element.text.split()[0] for element in elements]


def has_columns(words, multicolumn=True):
    return arrange(sheet_of(words), multicolumn, None).has_columns


def fragments_of(*parts):
    return words_to_fragments([word for part in parts for word in part])


def filler(letters, start="oats"):
    """Lower-case words, after `start`, that make a text of exactly this length."""
    return (start + " mill" * letters)[: letters - 1] + "s"
