"""A quick pass over a file's bytes, for what PDFium passes over in silence.

It ignores UserUnit, skips what is damaged, trusts the page count, and misses spaces made by tracking.
Looking for these with pikepdf costs too much to do in every file; this says when it is worth it.
"""

import mmap
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import Struct

from oatmill.formats.pdf import references
from oatmill.formats.pdf.filters import FLATE, PIECE_BYTES, inflates, without_ascii_filters
from oatmill.formats.pdf.syntax import bears_on_text, is_sound_content, malformed_objects
from oatmill.formats.pdf.tracked_spaces import may_have_tracked_spaces

_STREAM = re.compile(rb"stream(?<![^>\s]stream) *(?:\r\n|\n|\r)")
# Pictures, fonts, colour profiles, attachments and the like.
_NOT_CONTENT = re.compile(rb"/(?:Subtype\s*/(?!Form)|Length1|N\b|DL\b|Type\s*/(?:Meta|Embed))")
_FONT = re.compile(rb"/(?:Length1|Subtype\s*/(?:Type1C|CIDFontType0C|OpenType))")
_DRAWS = re.compile(rb"T[jJf]\s|Do\s")
_LENGTH = re.compile(rb"/Length\s+(\d{1,10})\s*[/>]")
_RELEASE_BYTES = 1 << 25
# Objects are checked this many bytes at a time.
_MAX_OBJECT_BYTES = 1 << 24


class Findings(Struct):
    may_set_user_unit: bool = False
    may_have_tracked_spaces: bool = False
    may_have_lost_content: bool = False  # pikepdf can tell, page by page
    has_strayed_reference: bool = False
    may_embed_files: bool = False
    has_broken_index: bool = False  # a stream of objects or of cross-references
    has_broken_font: bool = False  # PDFium leaves out the letters that it cannot draw
    has_wrong_offsets: bool = False
    has_layered_forms: bool = False
    cut_update: bytes = b""
    broken_streams: list[tuple[bytes, int, int]] = []  # the dictionary of each, and where its data lies
    malformed: list[bytes] = []  # the objects that pages are drawn with
    nodes: set[tuple[bytes, ...]] = set()  # of the page tree, each as its kids

    @property
    def listed_pages(self) -> int:
        """Count the kids that are no nodes themselves. Nodes that are out of date may upset the count."""
        return len({kid for kids in self.nodes for kid in kids}) - len(self.nodes) + 1

    def check_spacing(self, content: bytes) -> None:
        self.may_have_tracked_spaces = self.may_have_tracked_spaces or may_have_tracked_spaces(content)

    def check_pages(self, objects: bytes) -> None:
        self.may_set_user_unit |= b"/UserUnit" in objects
        self.may_embed_files |= b"/EF" in objects
        self.nodes.update(references.page_tree_nodes(objects))

    def check_objects(self, objects: bytes) -> None:
        self.check_pages(objects)
        self.has_strayed_reference |= references.has_strayed_reference(objects)
        for item in malformed_objects(objects):
            self.may_have_lost_content = True
            self.malformed += [item] if bears_on_text(item) else []


def prescan(path: Path, is_encrypted: bool, for_words: bool) -> Findings:
    """Spacing is looked at only `for_words`: a record's runs stay as PDFium has them."""
    # Encrypted streams can be checked only once decrypted.
    findings = Findings(is_encrypted, is_encrypted, is_encrypted)
    look, objects = findings.check_spacing if for_words else None, bytearray()
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        findings.cut_update = references.cut_update(data)
        findings.has_wrong_offsets = references.has_wrong_offsets(data)
        for before, dictionary, start, end in _streams(data):
            objects += before
            if len(objects) > _MAX_OBJECT_BYTES:
                findings.check_objects(bytes(objects))
                objects.clear()
            findings.has_layered_forms |= b"/OC" in dictionary and b"/Form" in dictionary
            if b"/XRef" in dictionary:
                findings.has_broken_index |= _is_whole(dictionary, data[start:end]) is False
            elif is_encrypted:
                continue
            elif b"/ObjStm" in dictionary:
                _check_packed_objects(findings, dictionary, data[start:end])
            elif not _NOT_CONTENT.search(dictionary):
                whole = _is_whole(dictionary, data[start:end], look)
                findings.may_have_lost_content |= not whole
                findings.broken_streams += [(dictionary, start, end)] if whole is False else []
            elif _FONT.search(dictionary):
                findings.has_broken_font |= _is_whole(dictionary, data[start:end]) is False
            elif b"/BBox" in dictionary and b"/Form" not in dictionary:
                findings.may_have_lost_content = True
    findings.check_objects(bytes(objects))
    return findings


def _check_packed_objects(findings: Findings, dictionary: bytes, data: bytes) -> None:
    whole = _is_whole(dictionary, data, findings.check_pages)
    findings.has_broken_index |= whole is False
    if not whole or b"/Predictor" in dictionary:
        findings.may_set_user_unit = findings.may_embed_files = True


def _is_whole(dictionary: bytes, data: bytes, look: Callable[[bytes], None] | None = None) -> bool | None:
    """Return None if it takes pikepdf to tell. `look` is shown what the stream holds."""
    try:
        data, next_filter = without_ascii_filters(dictionary, data)
    except ValueError:
        return False
    if next_filter:
        return inflates(data, look) if next_filter in FLATE else None
    if look:
        look(data[:PIECE_BYTES])
    return not _DRAWS.search(data) or is_sound_content(data) or None


def _streams(data: mmap.mmap) -> Iterator[tuple[bytes, bytes, int, int]]:
    """For each stream, yield all since the last, its dictionary, and where its data lies.

    Then the file's tail.
    """
    position = released = max(data.find(b"%PDF-", 0, 1024), 0)
    while match := _STREAM.search(data, position):
        before, start = data[position : match.start()], match.end()
        dictionary = before[max(before.rfind(b" obj"), 0) :]
        # Go by the stated length where that is right, so that pictures are never searched.
        stated = start + int(length[1]) if (length := _LENGTH.search(dictionary)) else start
        end = data.find(b"endstream", stated, stated + 12)
        if end < 0 and (end := data.find(b"endstream", start)) < 0:
            break
        yield before, dictionary, start, end
        position = end + len(b"endstream")
        if position - released > _RELEASE_BYTES:
            data.madvise(mmap.MADV_DONTNEED)  # or a large file would count as memory in use
            released = position
    yield data[position : _end_of_objects(data, position)], b"", 0, 0


def _end_of_objects(data: mmap.mmap, position: int) -> int:
    """Leave out whatever a mail program or a server put after the file."""
    end = data.rfind(b"startxref", position)
    return len(data) if end < 0 else end + len(b"startxref")
