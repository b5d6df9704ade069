"""The files that a PDF carries: attachments, associated files and the documents of a portfolio."""

from collections.abc import Iterator
from typing import Any

from pikepdf import Dictionary, Stream

from oatmill.formats.pdf.entries import as_text, entry, items
from oatmill.formats.pdf.page import clean
from oatmill.formats.pdf.structure import DAMAGE, Structure
from oatmill.model import DocumentInfo, EmbeddedFile
from oatmill.model.metadata import PORTFOLIO_WARNING

# Longer than any file system or media type allows.
MAX_NAME_CHARS = 300
_NAME_KEYS = ("/UF", "/F", "/Unix", "/Mac", "/DOS")


def add_embedded_files(info: DocumentInfo, structure: Structure) -> None:
    """List each file once, however many places refer to it."""
    found: dict[tuple[int, int], EmbeddedFile] = {}
    try:
        for specification in _specifications(structure):
            streams = (entry(entry(specification, "/EF"), key) for key in _NAME_KEYS)
            if (stream := next((one for one in streams if isinstance(one, Stream)), None)) is not None:
                found.setdefault(stream.objgen, _describe(specification, stream))
        if found and entry(structure.pdf.Root, "/Collection") is not None:
            info.incomplete = True
            info.warnings.append(PORTFOLIO_WARNING)
    except DAMAGE:
        info.warnings.append("The PDF may have embedded files that are too damaged to be listed.")
    info.embedded_files = list(found.values())


def _describe(specification: Any, stream: Stream) -> EmbeddedFile:
    name = next(filter(None, (as_text(specification.get(key)) for key in _NAME_KEYS)), "")
    size = entry(stream.get("/Params"), "/Size")
    return EmbeddedFile(
        clean(name[:MAX_NAME_CHARS]),
        size if type(size) is int and size >= 0 else None,
        clean(as_text(stream.get("/Subtype"))[:MAX_NAME_CHARS]) or None,
    )


def _specifications(structure: Structure) -> Iterator[Any]:
    root = structure.pdf.Root
    yield from _leaves(entry(entry(root, "/Names"), "/EmbeddedFiles"))
    yield from _listed(root, "/AF")
    for page in structure.pages:
        yield from _listed(page, "/AF")
        for annotation in _listed(page, "/Annots"):
            yield entry(annotation, "/FS")
            yield from _listed(annotation, "/AF")
            yield from _leaves(entry(entry(annotation, "/RichMediaContent"), "/Assets"))


def _leaves(tree: Any) -> Iterator[Any]:
    """Yield the values of a name tree, which may be out of order or loop."""
    nodes, seen = [tree], set[tuple[int, int]]()
    while nodes:
        node = nodes.pop()
        yield from _listed(node, "/Names")[1::2]
        for kid in reversed(_listed(node, "/Kids")):
            if isinstance(kid, Dictionary) and not (kid.is_indirect and kid.objgen in seen):
                seen.add(kid.objgen)
                nodes.append(kid)


def _listed(owner: Any, key: str) -> list[Any]:
    return items(entry(owner, key))
