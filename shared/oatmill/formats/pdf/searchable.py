"""A copy of a PDF, with what OCR read laid over its pages as invisible text."""

from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path

import pikepdf
from pikepdf import Name

from oatmill.errors import Unreadable
from oatmill.formats.pdf.entries import entry
from oatmill.formats.pdf.file import PdfFile
from oatmill.formats.pdf.old_content import enclosed_content, own_resources
from oatmill.formats.pdf.structure import DAMAGE
from oatmill.formats.text_layer import decode_layer, layer_content
from oatmill.formats.text_layer.font import InvisibleFont
from oatmill.geometry import Matrix, invert
from oatmill.model import Reason, TextLayer

_HAS_SIGNATURES = 1


def write_searchable(file: PdfFile, layers: Mapping[int, bytes], target: Path) -> Iterator[str | None]:
    try:
        pdf, pages = file.structure.pdf, file.structure.pages
        # Else pikepdf and PDFium disagree about a damaged file, and a layer might land on another page.
        if len(pages) != file.page_count or pdf.is_encrypted != file.is_encrypted:
            raise Unreadable(Reason.DAMAGED)
        font = InvisibleFont(pdf)
        for number, layer in layers.items():
            if (owner := pages[number - 1]) is None:
                raise Unreadable(Reason.DAMAGED)
            with file.page(number) as page:
                to_user = invert(page.user_to_per_mille)
            _add_layer(pdf, owner, decode_layer(layer), to_user, font)
            yield None
        font.finish()
        flags = entry(entry(pdf.Root, "/AcroForm"), "/SigFlags")
        if isinstance(flags, int) and flags & _HAS_SIGNATURES:
            yield "The file's digital signatures do not hold in the searchable PDF, which changes it."
        # qpdf derives no id from the content of an encrypted file, and AES takes random numbers anyway.
        pdf.save(
            target,
            encryption=pdf.is_encrypted,
            deterministic_id=not pdf.is_encrypted,
            fix_metadata_version=False,
        )
    except DAMAGE:
        raise Unreadable(Reason.DAMAGED) from None


def _add_layer(
    pdf: pikepdf.Pdf, page: pikepdf.Object, layer: TextLayer, to_user: Matrix, font: InvisibleFont
) -> None:
    old = enclosed_content(pdf, page, without_text=layer.replaces_text)
    resources = own_resources(page, "/Font")
    name = next(name for number in count() if (name := Name(f"/Oatmill{number}")) not in resources.Font)
    resources.Font[name] = font.object
    page.Resources = resources
    page.Contents = pdf.make_stream(old + layer_content(layer, to_user, font, name))
