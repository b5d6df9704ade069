"""List the files that a DOCX carries: OLE objects, such as a PDF or an old equation, and Office documents."""

import posixpath

from oatmill.formats.docx.package import DamagedPart, Package
from oatmill.model import EmbeddedFile

_EMBEDDED = ("oleobject", "package")
# A chart's workbook is left off, since the chart's own values are read.
_STORIES = ("header", "footer", "footnotes", "endnotes", "comments")


def embedded_files(package: Package) -> list[EmbeddedFile]:
    stories = [one.target for one in package.relations(package.main).values() if one.kind in _STORIES]
    relations = (one for story in (package.main, *stories) for one in package.relations(story).values())
    names = dict.fromkeys(one.target for one in relations if one.kind in _EMBEDDED and not one.external)
    entries = {name: entry for name in names if (entry := package.entry(name))}
    types = _media_types(package) if entries else {}
    return [
        EmbeddedFile(
            posixpath.basename(entry.filename),
            entry.file_size,
            types.get(f"/{name}") or types.get(name.rpartition(".")[2]),
        )
        for name, entry in entries.items()
    ]


def _media_types(package: Package) -> dict[str, str | None]:
    """Return the media types by a part's name, and by a file name's extension."""
    try:
        root = package.xml("[content_types].xml")
    except DamagedPart:
        return {}
    return {
        (node.get("PartName") or node.get("Extension", "")).lower(): node.get("ContentType") for node in root
    }
