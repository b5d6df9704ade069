"""A DOCX as a zip of parts that refer to each other, opened within bounds."""

import posixpath
import re
import zipfile
import zlib
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from oatmill.errors import Corrupt, TooLarge
from oatmill.formats.docx.lookalikes import OLE_MAGIC, encrypted, refuse_ole, refuse_zip
from oatmill.formats.docx.markup import Node

# Word writes some 30 kB of XML for a page, so this is thousands of pages, and its tree still fits a worker.
MAX_XML_BYTES = 96 << 20
MAX_XML_TAGS = 6_000_000
# XML packs to about a twentieth, and pictures hardly at all. Only a zip bomb is this large and this dense.
MAX_DENSE_BYTES, MAX_PACKING = 256 << 20, 100
MAX_PART_BYTES = 256 << 20

_USUAL_MAIN_PART = "word/document.xml"
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)
# Strict OOXML has the same elements under other namespaces.
_STRICT = re.compile(rb"""(xmlns(?::[\w.-]+)?\s*=\s*["'])http://purl\.oclc\.org/ooxml/(\w+)/""")
# XML forbids these, but programs that paste text into a template write them.
_CONTROLS = re.compile(
    rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|&#(?:x0*(?:1?[0-8bcef]|1[9ad])|0*(?:[0-8]|1[124-9]|2\d|3[01]));", re.I
)


class Relation(NamedTuple):
    kind: str  # such as "styles" or "hyperlink"
    target: str  # a part's name, or an address
    external: bool


class DamagedPart(Exception):
    """One part cannot be read. Whether that is the end of the document depends on the part."""


class Package:
    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            if file.read(len(OLE_MAGIC)) == OLE_MAGIC:
                raise refuse_ole(path)
        try:
            self._zip = zipfile.ZipFile(path)
        except _ZIP_FAULTS:
            raise Corrupt("The DOCX is cut off or damaged: its list of parts is missing.") from None
        self._entries = {_key(entry.filename): entry for entry in self._zip.infolist()}
        self._relations: dict[str, dict[str, Relation]] = {}
        self._xml_bytes = self._xml_tags = 0
        try:
            self.main = self._find_main()
            self._check_size(path.stat().st_size)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._zip.close()

    def entry(self, name: str) -> zipfile.ZipInfo | None:
        return self._entries.get(name)

    def read(self, name: str) -> bytes:
        entry = self._entries.get(name)
        # Other methods are no part of the format, and unpack without a bound.
        if not entry or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise DamagedPart
        if entry.flag_bits & 1:
            raise encrypted()
        if entry.file_size > MAX_PART_BYTES:
            raise DamagedPart
        try:
            with self._zip.open(entry) as part:
                return part.read(entry.file_size)
        except _ZIP_FAULTS:
            raise DamagedPart from None

    def xml(self, name: str) -> Node:
        self._xml_bytes += self._entries[name].file_size if name in self._entries else 0
        if self._xml_bytes > MAX_XML_BYTES:
            raise TooLarge(f"The DOCX unpacks to more than the limit of {MAX_XML_BYTES >> 20} MB of XML.")
        data = self.read(name)
        self._xml_tags += data.count(b"<")
        if self._xml_tags > MAX_XML_TAGS:
            raise TooLarge(f"The DOCX has more than the limit of {MAX_XML_TAGS:,} XML tags.")
        return parse(data)

    def relations(self, name: str) -> dict[str, Relation]:
        """Return what a part refers to, by id. The package's own name is empty."""
        if name not in self._relations:
            folder, file = posixpath.split(name)
            try:
                listed = list(self.xml(posixpath.join(folder, "_rels", f"{file}.rels")))
            except DamagedPart:
                listed = []
            self._relations[name] = {node.get("Id", ""): _relation(node, folder) for node in listed}
        return self._relations[name]

    def related(self, name: str, kind: str) -> str | None:
        found = (one.target for one in self.relations(name).values() if one.kind == kind and not one.external)
        return next(found, None)

    def _find_main(self) -> str:
        named = self.related("", "officedocument") or ""
        if not named.startswith(("xl/", "ppt/")):
            for name in (named, _USUAL_MAIN_PART):
                if name in self._entries:
                    return name
        if any(name.startswith("word/") for name in self._entries):
            raise Corrupt("The DOCX is damaged: the part that holds its text is missing.")
        try:
            media_type = self.read("mimetype")
        except DamagedPart:
            media_type = b""
        raise refuse_zip(self._entries, media_type)

    def _check_size(self, packed: int) -> None:
        unpacked = sum(entry.file_size for entry in self._entries.values())
        if unpacked > max(MAX_DENSE_BYTES, MAX_PACKING * packed):
            raise TooLarge(
                f"The DOCX unpacks to over {MAX_PACKING} times its size, like a zip bomb.",
                "If you trust the file, export it as PDF.",
            )


def _key(name: str) -> str:
    """Part names ignore case, and some zip programs write them with backslashes."""
    return unquote(name).replace("\\", "/").lstrip("/").lower()


def _relation(node: Node, folder: str) -> Relation:
    kind = node.get("Type", "").rpartition("/")[2].lower().replace("-", "")
    target = node.get("Target", "")
    if node.get("TargetMode") == "External":
        return Relation(kind, target, True)
    return Relation(kind, _key(posixpath.normpath(posixpath.join(folder, target.replace("\\", "/")))), False)


def parse(data: bytes) -> Node:
    encoding = None
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data, encoding = data.decode("utf-16", "replace").encode(), "utf-8"
    if b"<!DOCTYPE" in data.partition(b"xmlns")[0]:
        raise _has_doctype()
    if b"purl.oclc.org" in data:
        data = _STRICT.sub(rb"\1http://schemas.openxmlformats.org/\2/2006/", data)
    parser = etree.XMLParser(
        encoding=encoding, resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise TooLarge(
                "The DOCX nests its content deeper than the limit of 256 levels.", "Export it as PDF."
            ) from None
        try:
            root = etree.fromstring(_CONTROLS.sub(b" ", data).lstrip(), parser)
        except etree.XMLSyntaxError:
            raise DamagedPart from None
    if root.getroottree().docinfo.doctype:
        raise _has_doctype()
    return root


def _has_doctype() -> Corrupt:
    return Corrupt(
        "The DOCX declares a document type or entities, which the format forbids, so it was not read.",
        "If you trust the file, open it in a word processor and save it again.",
    )
