"""The objects of a PDF, through pikepdf, for what PDFium does not tell or do."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import pikepdf

from oatmill.formats.pdf.losses import MAX_TREE_DEPTH, has_lost_content, inherited

# What pikepdf raises when a damaged file has the wrong kind of object somewhere.
DAMAGE = (pikepdf.PikepdfError, RuntimeError, ValueError, TypeError, LookupError, AttributeError)
_MAX_FORM_DEPTH = 2


class Structure:
    def __init__(self, path: Path, password: str) -> None:
        self._path, self._password = path, password

    @cached_property
    def pdf(self) -> pikepdf.Pdf:
        return open_pdf(self._path, self._password)

    def close(self) -> None:
        if "pdf" in vars(self):
            self.pdf.close()

    @cached_property
    def pages(self) -> list[pikepdf.Object | None]:
        """Return the pages in order, with None for one that is lost; pikepdf's own list closes such gaps."""
        try:
            return list(_leaves(self.pdf.Root.Pages, set(), 0))
        except DAMAGE:
            return []

    def user_units(self) -> dict[int, float]:
        units = {}
        for number, page in enumerate(self.pages, 1):
            try:
                if page is not None and "/UserUnit" in page and 0 < (unit := float(page.UserUnit)) != 1:
                    units[number] = unit
            except DAMAGE:
                continue
        return units

    def glyph_names(self, number: int, font_name: str) -> dict[int, str] | None:
        return glyph_names(self.pages[number - 1], font_name) if number <= len(self.pages) else None

    def numbered_font(self, number: int, font_name: str) -> bytes | None:
        return numbered_font(self.pages[number - 1], font_name) if number <= len(self.pages) else None

    def is_damaged(self, number: int, *, if_unknown: bool = False) -> bool:
        """Tell whether some of a page's content is lost. PDFium draws what is left and says nothing."""
        if number > len(self.pages):
            return if_unknown
        page = self.pages[number - 1]
        try:
            return page is None or has_lost_content(page)
        except DAMAGE:
            return True


def open_pdf(path: Path, password: str) -> pikepdf.Pdf:
    """Encryption before AES-256 takes the password in Latin-1, which PDFium tries by itself."""
    if not password.isascii():
        with suppress(UnicodeError, pikepdf.PasswordError):
            return pikepdf.open(path, password=password.encode("latin-1"), inherit_page_attributes=False)
    secret = password.encode("utf-8", "surrogateescape")
    return pikepdf.open(path, password=secret, inherit_page_attributes=False)


def glyph_names(page: pikepdf.Object | None, font_name: str) -> dict[int, str] | None:
    """Return by code the glyph names on which a page's fonts of this name agree; None for a CID font."""
    names: dict[int, set[str]] = {}
    is_simple = False
    with suppress(*DAMAGE):
        for font in _fonts(inherited(page, "/Resources"), 0):
            encoding = font.get("/Encoding")
            is_named = str(font.get("/BaseFont", "/"))[1:].rpartition("+")[2] == font_name
            is_simple |= is_named and font.get("/Subtype") != pikepdf.Name.Type0
            if is_named and isinstance(encoding, pikepdf.Dictionary) and "/Differences" in encoding:
                code = 0
                for item in encoding.Differences.as_list():
                    if isinstance(item, pikepdf.Name):
                        names.setdefault(code, set()).add(str(item))
                    code = code + 1 if isinstance(item, pikepdf.Name) else int(item)
    return {code: found.pop() for code, found in names.items() if len(found) == 1} if is_simple else None


def numbered_font(page: pikepdf.Object | None, font_name: str) -> bytes | None:
    """Return the TrueType program of a page's one font of this name, if its codes are its glyphs' numbers."""
    with suppress(*DAMAGE):
        (font,) = {
            font.objgen if font.is_indirect else id(font): font
            for font in _fonts(inherited(page, "/Resources"), 0)
            if str(font.get("/BaseFont", "/"))[1:].rpartition("+")[2] == font_name
        }.values()
        glyphs = font.DescendantFonts[0]
        is_identity = glyphs.get("/CIDToGIDMap", pikepdf.Name.Identity) == pikepdf.Name.Identity
        if is_identity and font.Encoding == pikepdf.Name("/Identity-H"):
            return glyphs.FontDescriptor.FontFile2.read_bytes()
    return None


def _fonts(resources: pikepdf.Object | None, depth: int) -> Iterator[pikepdf.Object]:
    if resources is not None and depth <= _MAX_FORM_DEPTH:
        yield from resources.get("/Font", pikepdf.Dictionary()).values()
        for form in resources.get("/XObject", pikepdf.Dictionary()).values():
            yield from _fonts(form.get("/Resources"), depth + 1)


def _leaves(node: pikepdf.Object, seen: set[tuple[int, int]], depth: int) -> Iterator[pikepdf.Object | None]:
    if not isinstance(node, pikepdf.Dictionary):
        yield None
    elif "/Kids" not in node:
        yield node
    elif node.objgen not in seen and depth < MAX_TREE_DEPTH:
        seen.add(node.objgen)
        for kid in node.Kids.as_list():
            yield from _leaves(kid, seen, depth + 1)
