"""What annotations' appearances show.

PDFium gives text only for a page's content, so each appearance becomes a page of a small PDF in memory.
"""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import Any

import pikepdf
from msgspec import Struct
from pikepdf import Dictionary, Name, Stream

from oatmill.formats.garbled import has_no_characters
from oatmill.formats.pdf.annotations.note import FLIP
from oatmill.formats.pdf.entries import entry
from oatmill.formats.pdf.glyphs import mend_glyphs
from oatmill.formats.pdf.glyphs.names import GlyphNames
from oatmill.formats.pdf.hidden import CONCEALED_WARNING, leave_out_hidden
from oatmill.formats.pdf.page import PdfPage
from oatmill.formats.pdf.pdfium import raw
from oatmill.formats.pdf.structure import DAMAGE, glyph_names, numbered_font
from oatmill.formats.pdf.styles import moved
from oatmill.formats.pdf.words import read_words
from oatmill.geometry import IDENTITY, Rect, area, compose, invert, transform
from oatmill.model import Word

# A signature nests its layers three deep.
MAX_FORM_DEPTH = 8
# A frame with round corners has at most eight curves; outlined letters and handwriting have dozens.
MIN_PICTURE_CURVES = 17
# Room around a widget for the part of a long value that is scrolled out of it.
_MARGIN_POINTS = 7000

_NAME = re.compile(rb"/[^\s/\[\]()<>{}%]+")
_SHOWS_TEXT = re.compile(rb"""[)>\]]\s*(?:T[jJ]|['"])""")
_SHADES = re.compile(rb"/[^\s/]+\s+(?:sh|scn)\s")
_CURVE = re.compile(rb"\d\s+[cvy]\s")


class Appearance(Struct):
    words: Sequence[Word] = ()  # in flipped user coordinates
    unconcealed: Sequence[Word] | None = None  # if on white paper some words would not show: the others
    is_legible: bool = True  # its fonts say which characters they draw
    has_picture: bool = False  # an image, a gradient or pattern, or shapes that may be letters


def read_appearances(placed: Sequence[tuple[Any, Rect]], defaults: Any) -> list[Appearance | None]:
    """Return what each annotation shows in its rectangle, or None if it has no usable appearance.

    `defaults` are the resources for the names that an appearance does not define.
    """
    forms = [_normal_appearance(annotation) for annotation, _ in placed]
    found: list[Appearance | None] = [None] * len(placed)
    if all(form is None for form in forms):
        return found
    with_text: list[Appearance] = []
    with pikepdf.new() as scratch:
        for at, (form, (_, rect)) in enumerate(zip(forms, placed, strict=True)):
            copier = _Copier(scratch, defaults)
            if form is not None and (made := copier.page_for(form, rect)) is not None:
                found[at] = appearance = Appearance(has_picture=copier.has_picture)
                if copier.has_text:
                    scratch.pages.append(pikepdf.Page(made))
                    with_text.append(appearance)
        for appearance, page, loaded in zip(with_text, scratch.pages, _loaded_pages(scratch), strict=True):
            names = GlyphNames(partial(glyph_names, page.obj), partial(numbered_font, page.obj))
            _read(appearance, loaded, names)
    return found


def _normal_appearance(annotation: Any) -> Stream | None:
    normal = entry(entry(annotation, "/AP"), "/N")
    if isinstance(normal, Dictionary) and isinstance(state := annotation.get("/AS"), Name):
        normal = normal.get(state)
    return normal if isinstance(normal, Stream) else None


class _Copier:
    """Copies one appearance, without pictures and with only the resources that it names.

    Some producers give every appearance one dictionary with all the resources of the file.
    """

    def __init__(self, target: pikepdf.Pdf, defaults: Any) -> None:
        self._target, self._defaults = target, defaults
        self._copies: dict[tuple[int, int], Stream | None] = {}
        self.has_text = self.has_picture = False

    def page_for(self, form: Stream, rect: Rect) -> Dictionary | None:
        """Return a page that draws the form fitted into `rect`, or None if the form is empty or damaged."""
        try:
            box = pikepdf.Rectangle(pikepdf.Array(form.BBox))
            matrix = pikepdf.Matrix(form.get("/Matrix", IDENTITY)).shorthand
            left, low, right, high = bounds = transform((box.llx, box.lly, box.urx, box.ury), matrix)
            if not area(bounds):
                return None
            copy = self._form(form, None, 0)
        except DAMAGE:
            return None
        x, y = (rect[2] - rect[0]) / (right - left), (rect[3] - rect[1]) / (high - low)
        fit = f"{x:f} 0 0 {y:f} {rect[0] - x * left:f} {rect[1] - y * low:f} cm /A Do"
        return Dictionary(
            Type=Name.Page,
            MediaBox=[edge + side * _MARGIN_POINTS for edge, side in zip(rect, (-1, -1, 1, 1), strict=True)],
            Resources=Dictionary(XObject=Dictionary(A=copy)),
            Contents=self._target.make_stream(fit.encode()),
        )

    def _form(self, form: Any, outer: Any, depth: int) -> Stream | None:
        if form.objgen in self._copies or depth > MAX_FORM_DEPTH:
            return self._copies.get(form.objgen)
        self._copies[form.objgen] = None
        content, own = form.read_bytes(), form.get("/Resources", outer)
        self.has_text |= bool(_SHOWS_TEXT.search(content))
        self.has_picture |= len(_CURVE.findall(content)) >= MIN_PICTURE_CURVES or bool(
            _SHADES.search(content)
        )
        names = [str(pikepdf.Object.parse(name)) for name in sorted(set(_NAME.findall(content)))]
        resources = Dictionary(
            **{
                kind: {name: self._object(item) for name, item in self._named(f"/{kind}", names, own)}
                for kind in ("Font", "ColorSpace", "ExtGState")
            },
            XObject={
                name: copy
                for name, item in self._named("/XObject", names, own)
                if (copy := self._drawn(item, own, depth + 1)) is not None
            },
        )
        place = {key[1:]: [float(n) for n in form[key]] for key in ("/BBox", "/Matrix") if key in form}
        copy = self._target.make_stream(content, Subtype=Name.Form, Resources=resources, **place)
        self._copies[form.objgen] = copy
        return copy

    def _named(self, kind: str, names: Sequence[str], resources: Any) -> Iterator[tuple[str, Any]]:
        groups = [entry(resources, kind), entry(self._defaults, kind)]
        for name in names:
            items = (entry(group, name) for group in groups)
            if (item := next((item for item in items if item is not None), None)) is not None:
                yield name, item

    def _drawn(self, item: Any, outer: Any, depth: int) -> Stream | None:
        if entry(item, "/Subtype") == Name.Form:
            return self._form(item, outer, depth)
        self.has_picture = True
        return None

    def _object(self, item: Any) -> Any:
        """Copy a resource. pikepdf copies only indirect objects, and each of them once."""
        if isinstance(item, pikepdf.Object) and item.is_indirect:
            return self._target.copy_foreign(item)
        if isinstance(item, Dictionary):
            return Dictionary({key: self._object(value) for key, value in item.items()})
        return [self._object(one) for one in item.as_list()] if isinstance(item, pikepdf.Array) else item


def _loaded_pages(scratch: pikepdf.Pdf) -> Iterator[PdfPage]:
    """Yield each page as PDFium reads it; it is closed when the next is taken."""
    if not (count := len(scratch.pages)):
        return
    output = io.BytesIO()
    scratch.save(output, compress_streams=False, stream_decode_level=pikepdf.StreamDecodeLevel.none)
    data = output.getvalue()
    document = raw.FPDF_LoadMemDocument64(data, len(data), None)
    try:
        for number in range(1, count + 1):
            with closing(PdfPage(document, number, 1.0)) as page:
                yield page
    finally:
        raw.FPDF_CloseDocument(document)


def _read(appearance: Appearance, page: PdfPage, names: GlyphNames) -> None:
    # The copy lacks the pictures, on which white text would show.
    conceals = not appearance.has_picture and CONCEALED_WARNING in leave_out_hidden(page, False, keep=False)
    appearance.is_legible = _mend(page, names)
    if conceals:
        appearance.unconcealed = _words(page)
    page.hidden = page.cuts = ()
    appearance.words = _words(page)


def _words(page: PdfPage) -> list[Word]:
    sheet, to_sheet = read_words(page)
    back = compose(invert(to_sheet), FLIP)
    return [moved(word, back) for word in sheet.words if word.text]


def _mend(page: PdfPage, names: GlyphNames) -> bool:
    """Mend the page's glyphs, and tell whether each now has a character that is more than a guess."""
    codes = page.text
    unmapped = page.native.unmapped(range(len(codes)))
    if mend_glyphs(page, names, {}) or any(page.text[at] == codes[at] for at in unmapped):
        return False
    return not (page.text and has_no_characters(page.text))
