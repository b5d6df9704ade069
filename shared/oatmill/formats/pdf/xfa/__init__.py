"""XFA forms, whose content is XML that a viewer lays out. PDFium shows only the pages saved beside it."""

from msgspec.structs import replace

from oatmill.formats.pdf.file import PdfFile
from oatmill.formats.pdf.pdfium import raw
from oatmill.model import DocumentInfo, Element, Line, PageContent, ReadSettings
from oatmill.model.metadata import UNREAD_XFA_WARNING

_READ = (
    "The PDF is an XFA form. Its captions and values follow page 1 as they are stored, "
    "without the formats and scripts that a viewer applies."
)


def read_xfa(file: PdfFile) -> list[str] | None:
    """Return the paragraphs of the form that the pages do not show, or None if those cannot be read."""
    kind = raw.FPDF_GetFormType(file.pointer)
    if kind not in (raw.FORMTYPE_XFA_FULL, raw.FORMTYPE_XFA_FOREGROUND):
        return []

    from oatmill.formats.pdf.xfa.packets import read_form

    return read_form(file.structure, is_dynamic=kind == raw.FORMTYPE_XFA_FULL)


def add_xfa_warning(info: DocumentInfo, file: PdfFile) -> None:
    paragraphs = read_xfa(file)
    if paragraphs is None:
        info.incomplete = True
        info.warnings.append(UNREAD_XFA_WARNING)
    elif paragraphs:
        info.warnings.append(_READ)


def with_xfa(first: PageContent, file: PdfFile, settings: ReadSettings) -> PageContent:
    """Return the first page with the form after its own content. The form's text has no boxes."""
    if not (paragraphs := read_xfa(file)):
        return first
    words = " ".join(paragraphs).split()
    texts = (words if settings.blocks == "word" else paragraphs) if settings.record else []
    return replace(
        first,
        summary=replace(first.summary, words=first.summary.words + len(words)),
        blocks=[*first.blocks, *((text, None, None) for text in texts)],
        elements=[*first.elements, *(Element("paragraph", 1, lines=[Line(text)]) for text in paragraphs)],
    )
