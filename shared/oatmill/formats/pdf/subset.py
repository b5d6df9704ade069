"""A small, unencrypted PDF of a few pages, which read there as they do in the whole file."""

import ctypes
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pikepdf

from oatmill.errors import Unreadable
from oatmill.formats.pdf.annotations import hide_passwords
from oatmill.formats.pdf.entries import entry
from oatmill.formats.pdf.file import PdfFile
from oatmill.formats.pdf.pdfium import raw
from oatmill.formats.pdf.structure import DAMAGE
from oatmill.formats.pdf.xfa import read_xfa
from oatmill.model import Reason


def write_subset(file: PdfFile, numbers: Sequence[int], target: Path) -> None:
    """pikepdf makes the smaller, truer copy, unless it and PDFium disagree about a damaged file."""
    pages = file.structure.pages
    chosen = [page for number in numbers if number <= len(pages) and (page := pages[number - 1]) is not None]
    if len(pages) == file.page_count and len(chosen) == len(numbers):
        try:
            return _copy_with_pikepdf(
                file.structure.pdf, chosen, target, with_xfa=1 in numbers and bool(read_xfa(file))
            )
        except DAMAGE:
            pass
    return _copy_with_pdfium(file, numbers, target)


def _copy_with_pikepdf(
    source: pikepdf.Pdf, pages: Sequence[pikepdf.Object], target: Path, *, with_xfa: bool
) -> None:
    with pikepdf.new() as subset:
        for page in map(pikepdf.Page, pages):
            # Some producers give all pages one dictionary that holds every image of the file.
            page.remove_unreferenced_resources()
            subset.pages.append(page)
        _copy_settings(source, subset)
        if with_xfa:
            holder = source.make_indirect(pikepdf.Dictionary(XFA=source.Root.AcroForm.XFA))
            subset.Root.AcroForm.XFA = subset.copy_foreign(holder).XFA
            subset.Root.NeedsRendering = entry(source.Root, "/NeedsRendering") is True
        # Given a path, pikepdf writes another file beside it, and the target may be in no folder.
        with target.open("wb") as file:
            subset.save(file, compress_streams=False, stream_decode_level=pikepdf.StreamDecodeLevel.none)


def _copy_settings(source: pikepdf.Pdf, subset: pikepdf.Pdf) -> None:
    """What changes how a page looks or reads: hidden layers, reading direction, the form's defaults."""
    root = source.Root
    for key in ("/OCProperties", "/ViewerPreferences"):
        if isinstance(root.get(key), pikepdf.Dictionary):
            subset.Root[key] = subset.copy_foreign(source.make_indirect(root[key]))
    if isinstance(root.get("/AcroForm"), pikepdf.Dictionary):
        defaults = {
            key: root.AcroForm[key] for key in ("/DA", "/DR", "/NeedAppearances") if key in root.AcroForm
        }
        form = subset.copy_foreign(source.make_indirect(pikepdf.Dictionary(defaults)))
        form.Fields = pikepdf.Array()
        subset.Root.AcroForm = form


def _copy_with_pdfium(file: PdfFile, numbers: Sequence[int], target: Path) -> None:
    # This copy loses the widgets' parents, which may be all that marks a password.
    for number in numbers:
        with suppress(Unreadable), file.page(number) as page:
            hide_passwords(file, number, page)
    subset = raw.FPDF_CreateNewDocument()
    indexes = (ctypes.c_int * len(numbers))(*(number - 1 for number in numbers))
    with target.open("wb") as output:

        def write(_: Any, data: Any, size: int) -> int:
            return output.write(ctypes.string_at(data, size)) == size

        writer = raw.FPDF_FILEWRITE(version=1)
        writer.WriteBlock = type(writer.WriteBlock)(write)
        copied = raw.FPDF_ImportPagesByIndex(subset, file.pointer, indexes, len(indexes), 0)
        saved = copied and raw.FPDF_SaveAsCopy(subset, writer, 0)
    raw.FPDF_CloseDocument(subset)
    if not saved:
        raise Unreadable(Reason.DAMAGED)
