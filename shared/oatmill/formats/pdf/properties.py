"""What a PDF says of itself, as `pdfinfo` reports it."""

import ctypes
import re
from collections.abc import Iterator
from contextlib import suppress

import pikepdf
from lxml import etree

from oatmill.errors import Unreadable
from oatmill.formats.dates import iso_date
from oatmill.formats.pdf.entries import entry
from oatmill.formats.pdf.file import PdfFile
from oatmill.formats.pdf.page import clean
from oatmill.formats.pdf.pdfium import raw, wide_string
from oatmill.formats.pdf.structure import DAMAGE
from oatmill.model import DocumentInfo, Properties

_PAPER = {"letter": (612.0, 792.0)} | {
    f"A{n}": (2 ** (-0.25 - n / 2) * 7200 / 2.54, 2 ** (0.25 - n / 2) * 7200 / 2.54) for n in range(7)
}
_XMP_IDS = "{http://ns.adobe.com/xap/1.0/mm/}"
_FORMS = {raw.FORMTYPE_NONE: "none", raw.FORMTYPE_ACRO_FORM: "AcroForm"}
_MAX_ACTIONS = 100


def add_properties(info: DocumentInfo, file: PdfFile) -> None:
    """Fill in as much as can be read; `info_success` says whether that was all."""
    properties = info.properties
    for name in ("title", "author", "subject", "keywords", "creator", "producer"):
        setattr(properties, name, _text(file, name.title()))
    properties.created = info.created = iso_date(_text(file, "CreationDate"))
    properties.modified = iso_date(_text(file, "ModDate"))
    properties.form = _FORMS.get(raw.FPDF_GetFormType(file.pointer), "XFA")
    properties.encrypted = file.is_encrypted
    version = ctypes.c_int()
    if raw.FPDF_GetFileVersion(file.pointer, version):
        properties.pdf_version = f"{version.value // 10}.{version.value % 10}"
    with suppress(Unreadable):
        _add_page_size(properties, file)
    for add in (_add_flags, _add_xmp):
        try:
            add(info, file.structure.pdf)
        except (*DAMAGE, etree.LxmlError):
            info.info_success = False


def _text(file: PdfFile, key: str) -> str | None:
    text = wide_string(raw.FPDF_GetMetaText, file.pointer, key.encode())
    if not text.isascii():
        # Many producers write UTF-8 without its mark. Real PDFDocEncoding is hardly ever valid UTF-8.
        with suppress(*DAMAGE):
            text = bytes(file.structure.pdf.trailer.Info[f"/{key}"]).decode("utf-8-sig")
    return "\n".join(clean(line.expandtabs(1)) for line in text.splitlines()).strip() or None


def _add_page_size(properties: Properties, file: PdfFile) -> None:
    with file.page(1) as page:
        width, height = (page.height, page.width) if page.turns % 2 else (page.width, page.height)
        properties.page_rotation = 90 * page.turns
    properties.page_size = f"{width:g} x {height:g} pts"
    for name, (short, long) in _PAPER.items():
        slack = 1.0 if name == "letter" else long * 0.003
        if abs(min(width, height) - short) < slack and abs(max(width, height) - long) < slack:
            properties.page_size += f" ({name})"


def _add_flags(info: DocumentInfo, pdf: pikepdf.Pdf) -> None:
    properties, root = info.properties, pdf.Root
    properties.optimized = pdf.is_linearized
    marks = root.get("/MarkInfo")
    if isinstance(marks, pikepdf.Dictionary):
        properties.tagged, properties.user_properties, properties.suspects = (
            str(marks.get(key)) == "True" for key in ("/Marked", "/UserProperties", "/Suspects")
        )
    # The catalog may raise the header's version, but not lower it.
    if re.fullmatch(r"/\d\.\d", version := str(root.get("/Version", ""))):
        properties.pdf_version = max(version[1:], pdf.pdf_version)
    scripts = entry(entry(root, "/Names"), "/JavaScript")
    properties.javascript = any(entry(scripts, key) for key in ("/Names", "/Kids")) or any(
        map(_runs_script, _actions(pdf))
    )


def _actions(pdf: pikepdf.Pdf) -> Iterator[pikepdf.Object | None]:
    yield pdf.Root.get("/OpenAction")
    owners: list[pikepdf.Object | None] = [pdf.Root]
    for page in pdf.pages:
        annotations = page.obj.get("/Annots")
        owners += [page.obj, *(annotations if isinstance(annotations, pikepdf.Array) else ())]
        for owner in owners:
            yield entry(owner, "/A")
            for triggers in (entry(owner, "/AA"), entry(entry(owner, "/Parent"), "/AA")):
                if isinstance(triggers, pikepdf.Dictionary):
                    yield from triggers.values()
        owners.clear()


def _runs_script(action: pikepdf.Object | None) -> bool:
    for _ in range(_MAX_ACTIONS):
        if action is None or entry(action, "/JS") is not None:
            break
        action = entry(action, "/Next")
    return entry(action, "/JS") is not None


def _add_xmp(info: DocumentInfo, pdf: pikepdf.Pdf) -> None:
    stream = pdf.Root.get("/Metadata")
    if not isinstance(stream, pikepdf.Stream) or not (packet := stream.read_bytes().strip(b"\x00 \r\n")):
        return
    root = etree.fromstring(packet, etree.XMLParser(recover=True, resolve_entities=False, no_network=True))
    info.document_id = _xmp_value(root, f"{_XMP_IDS}DocumentID")
    info.properties.instance_id = _xmp_value(root, f"{_XMP_IDS}InstanceID")
    info.created = info.created or iso_date(_xmp_value(root, "{http://ns.adobe.com/xap/1.0/}CreateDate"))


def _xmp_value(root: etree._Element, name: str) -> str | None:
    """A property is an attribute or a child of a description at the top; deeper ones are other files'."""
    for description in (
        root.iterfind(".//{*}RDF/{*}Description") if not str(root.tag).endswith("RDF") else root
    ):
        if value := (description.get(name) or description.findtext(name) or "").strip():
            return value
    return None
