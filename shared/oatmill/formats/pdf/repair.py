"""Mending a file that PDFium refuses or misreads, into a copy that it opens."""

import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from oatmill.errors import Corrupt, PasswordRequired
from oatmill.formats.detect import HEAD_BYTES
from oatmill.formats.pdf.file import PdfFile

_TYPE = re.compile(rb"/Type\s*/(Catalog|Page)\b")
_ENCRYPTION = re.compile(rb"/Filter\s*/Standard\b")
_OBJECT = re.compile(rb"(\d{1,9})\s+(\d{1,5})\s+obj\b")
_NUMBER = re.compile(rb"(\d{1,6}) 0 (?:R|obj)\b")
_PIECE_BYTES = 1 << 22
# The number of an object stands within this many bytes before its /Type.
_OVERLAP_BYTES = 1 << 14


def repair(path: Path, copy: Path, passwords: Sequence[str]) -> tuple[PdfFile, str, bool]:
    """Return the mended file, a warning that says what was done, and whether pages went missing from it."""
    copy.parent.mkdir(mode=0o700)
    for warning, lost_pages in _attempts(path, copy, passwords):
        try:
            file = PdfFile(copy, passwords)
        except Corrupt:
            continue
        if file.page_count > 0:
            return file, warning, lost_pages
        file.close()
    raise Corrupt("The PDF is damaged beyond repair, or was cut off.")


def without_cross_references(file: PdfFile, copy: Path) -> PdfFile | None:
    """Return a copy in which PDFium finds the objects for itself, and so takes the newest of each."""
    copy.parent.mkdir(mode=0o700, exist_ok=True)
    shutil.copyfile(file.path, copy)
    with copy.open("ab") as target:
        target.write(b"\nendstream\nendobj\nstartxref\n0\n%%EOF\n")
    return open_copy(copy, file.password)


def with_pages_counted(file: PdfFile, copy: Path) -> PdfFile | None:
    """Return a copy whose page tree states its real number of pages. Damaged streams stay as they are."""
    import pikepdf

    from oatmill.formats.pdf.structure import DAMAGE

    copy.parent.mkdir(mode=0o700, exist_ok=True)
    try:
        file.structure.pdf.Root.Pages.Count = len(file.structure.pages)
        file.structure.pdf.save(
            copy,
            compress_streams=False,
            stream_decode_level=None if file.is_encrypted else pikepdf.StreamDecodeLevel.none,
            fix_metadata_version=False,
            encryption=file.is_encrypted,
        )
    except DAMAGE:
        return None
    return open_copy(copy, file.password)


def open_copy(copy: Path, password: str) -> PdfFile | None:
    try:
        return PdfFile(copy, [password])
    except (Corrupt, PasswordRequired):
        return None


def _attempts(path: Path, copy: Path, passwords: Sequence[str]) -> Iterator[tuple[str, bool]]:
    """Leave one attempt after another in `copy`, the least invasive first."""
    with path.open("rb") as source, copy.open("wb") as target:
        junk = source.seek(max(source.read(HEAD_BYTES).find(b"%PDF-"), 0))
        shutil.copyfileobj(source, target)
    if junk:
        yield f"The file was repaired: {junk} bytes before the PDF's header were skipped.", False
    found, highest = _find_objects(copy)
    if found[b"Catalog"]:
        _append(copy, b"", found[b"Catalog"][-1])
        yield "The file was repaired: its end is damaged or cut off.", False
    if (lost_pages := _rewrite(copy, passwords)) is not None:
        yield "The file was repaired: its structure is damaged.", lost_pages
    if pages := list(dict.fromkeys(found[b"Page"])):
        kids = b" R ".join(pages)
        tree = b"%d 0 obj\n<< /Type /Pages /Count %d /Kids [%s R] >>\nendobj\n" % (
            highest + 1,
            len(pages),
            kids,
        )
        catalog = b"%d 0 obj\n<< /Type /Catalog /Pages %d 0 R >>\nendobj\n" % (highest + 2, highest + 1)
        _append(copy, tree + catalog, b"%d 0" % (highest + 2))
        yield "The file was repaired: its list of pages is lost, so they are in the order found.", True


def _find_objects(path: Path) -> tuple[dict[bytes, list[bytes]], int]:
    """Return the number and generation of each catalog and page, in order, and the highest number in use."""
    found: dict[bytes, list[bytes]] = {b"Catalog": [], b"Page": []}
    tail, highest = b"", 0
    with path.open("rb") as file:
        while piece := file.read(_PIECE_BYTES):
            data = tail + piece
            if _ENCRYPTION.search(data):
                # Its key needs the trailer, without which its pages would read as noise.
                return {kind: [] for kind in found}, 0
            highest = max([highest, *map(int, _NUMBER.findall(data))])
            for match in _TYPE.finditer(data):
                if numbers := _OBJECT.findall(data, max(match.start() - _OVERLAP_BYTES, 0), match.start()):
                    found[match[1]].append(b" ".join(numbers[-1]))
            tail = data[-_OVERLAP_BYTES:]
    return found, highest


def _append(copy: Path, objects: bytes, root: bytes) -> None:
    """Close whatever was cut off and name a root. Without a cross-reference table PDFium rebuilds one."""
    with copy.open("ab") as target:
        ending = b"trailer\n<< /Root %s R >>\nstartxref\n0\n%%%%EOF\n" % root
        target.write(b"\nendstream\nendobj\n" + objects + ending)


def _rewrite(copy: Path, passwords: Sequence[str]) -> bool | None:
    """Let qpdf rebuild the file. It drops lost pages silently, so say if it did; None if it failed."""
    import pikepdf

    from oatmill.formats.pdf.structure import DAMAGE, Structure

    rewritten = copy.with_suffix(".rewritten")
    for password in (*passwords, ""):
        structure = Structure(copy, password)
        try:
            declared = int(structure.pdf.Root.Pages.get("/Count", 0))
            lost = any(map(structure.is_damaged, range(1, len(structure.pages) + 1)))
            lost = lost or len(structure.pdf.pages) < declared
            structure.pdf.save(rewritten, fix_metadata_version=False, encryption=structure.pdf.is_encrypted)
        except pikepdf.PasswordError:
            continue
        except DAMAGE:
            return None
        finally:
            structure.close()
        rewritten.replace(copy)
        return lost
    raise PasswordRequired("The PDF is locked with a password.")
