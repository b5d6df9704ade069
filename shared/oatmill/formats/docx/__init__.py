"""From a DOCX to elements, in document order.

`package` opens the zip and its XML. `document` puts the body, notes, headers and footers in order; each is
a `story` of paragraphs and `tables`, and `runs` reads the text within a paragraph.
`styles` gives each run its `looks`, from which `fonts`, `backdrops` and `spans` tell what a reader sees.
"""

from oatmill.formats.interface import Format, Reader


def _recognizes(head: bytes) -> bool:
    """Take every zip and OLE container, since the reader can name what else it holds."""
    return head.startswith((b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0"))


def _reader() -> type[Reader]:
    from oatmill.formats.docx.reader import DocxReader

    return DocxReader


DOCX = Format("docx", (".docx",), _recognizes, _reader, is_laid_out=False)
