"""Whether a file's references lead where they should: to its last update, its objects and its pages."""

import mmap
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import compress

_START = re.compile(rb"startxref\s+(\d{1,10})\s*(?:%%EOF)?")
_OBJECT_BEGUN = re.compile(rb"\d\s+\d+\s+obj\b|\A\s*\d+(?: \d*(?: o?b?)?)?\Z")
_TABLE = re.compile(rb"\s*xref")
_SECTION = re.compile(rb"\s*(\d{1,10}) +(\d{1,9})\s+")
_TRAILER = re.compile(rb"\s*trailer(?:(?!startxref).){0,2000}?/Prev\s+(\d{1,10})", re.DOTALL)
_ENTRY_BYTES = 20
# PDFium overlooks a `startxref` that begins closer than this to the end, and takes the one before it.
_MIN_TAIL_BYTES = 2 * len(b"startxref")
_PEEK_BYTES = 1 << 14
_LISTED = re.compile(rb"/(?:Contents|Kids)\s*(\[[\d\sR]*\]|\d+\s+\d+\s+R)")
_KIDS = re.compile(rb"/Kids\s*\[([\d\sR]*)\]")
# The other entries of a node of the page tree take less room than this.
_NODE_BYTES = 400
_PAGE = re.compile(rb"/Type\s*/Page\b")
_HEADER = re.compile(rb"\s*(\d{1,10})\s+\d+\s+obj")


def cut_update(data: mmap.mmap) -> bytes:
    """Return the end of an update that has no whole trailer. PDFium shows the revision before it."""
    last = max(data.rfind(b"startxref"), 0)
    is_found = len(data) - last >= _MIN_TAIL_BYTES
    start = (is_found and _START.match(data, last)) or _START.match(
        data, max(data.rfind(b"startxref", 0, last), 0)
    )
    # A linearized file has a trailer of 0 at its start, which ends no revision.
    if start and int(start[1]) and _OBJECT_BEGUN.search(data[start.end() : start.end() + _PEEK_BYTES]):
        return data[max(start.end(), len(data) - _PEEK_BYTES) :]
    return b""


def has_reached_table(update: bytes) -> bool:
    """Tell whether an update got as far as its cross-references, which follow all its objects."""
    return bool(re.search(rb"\sxref\s|/XRef\b|trailer", update))


def has_wrong_offsets(data: mmap.mmap) -> bool:
    """Tell whether a cross-reference table misplaces an object. PDFium tries only its first entry."""
    base = max(data.find(b"%PDF-", 0, 1024), 0)
    for first, fields in _sections(data, base):
        offsets, kinds = fields[::3], fields[2::3]
        if not b"".join(offsets or [b"0"]).isdigit() or not {b"n", b"f"}.issuperset(kinds):
            return True
        for number, offset in compress(enumerate(map(int, offsets), first), map(b"n".__eq__, kinds)):
            usual, start = b"%d 0 obj" % number, base + offset
            # Some producers list objects that they never wrote, at 0.
            if data[start : start + len(usual)] != usual and offset and _number_at(data, start) != number:
                return True
    return False


def _number_at(data: mmap.mmap, start: int) -> int | None:
    return int(header[1]) if (header := _HEADER.match(data, start)) else None


def _sections(data: mmap.mmap, base: int) -> Iterator[tuple[int, list[bytes]]]:
    """Yield the first number and the fields of each section of each table, from the newest."""
    link, seen = _START.match(data, max(data.rfind(b"startxref"), 0)), set()
    while link and link[1] not in seen and (table := _TABLE.match(data, base + int(link[1]))):
        seen.add(link[1])
        position = table.end()
        while section := _SECTION.match(data, position):
            position = section.end() + int(section[2]) * _ENTRY_BYTES
            # The entries of some producers are a byte short.
            yield int(section[1]), data[section.end() : position].split()[: 3 * int(section[2])]
        link = _TRAILER.match(data, position)


def page_tree_nodes(objects: bytes) -> Iterator[tuple[bytes, ...]]:
    """Yield the numbers of the kids of each node that has a count, unlike those of fields and names."""
    for kids in _KIDS.finditer(objects):
        start = objects.rfind(b"<<", max(kids.start() - _NODE_BYTES, 0), kids.start())
        after = objects[kids.end() : kids.end() + _NODE_BYTES].partition(b">>")[0]
        if b"/Count" in after or (start >= 0 and b"/Count" in objects[start : kids.start()]):
            yield tuple(kids[1].split()[::3])


def has_strayed_reference(objects: bytes) -> bool:
    """Tell whether a page or its content is listed twice while another that nothing lists lies unused.

    Either alone is innocent: pages share content, and editors leave behind what they delete.
    """
    listed = Counter(
        number for found in _LISTED.findall(objects) for number in found.strip(b"[]").split()[::3]
    )
    if len(listed) == listed.total() or objects.count(b"startxref") > 1:
        return False
    used = set(re.findall(rb"(\d+)\s+\d+\s+R\b", objects))
    unused = [item for number, item in _numbered(objects.split(b"endobj")) if number not in used]
    repeats = sum(count == 2 for count in listed.values())
    return repeats == len(unused) == 1 and bool(_PAGE.search(unused[0]) or b"/Length" in unused[0])


def _numbered(items: Iterable[bytes]) -> Iterator[tuple[bytes, bytes]]:
    for item in items:
        if (header := _HEADER.search(item)) and not re.search(rb"/(?:XRef|ObjStm|Linearized)\b", item):
            yield header[1], item
