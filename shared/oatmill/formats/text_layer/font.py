"""A font for any character, with one glyph that has a size and no ink."""

import struct
from itertools import accumulate

import pikepdf
from pikepdf import Dictionary, Name

from oatmill.model.sheet import ASCENT_EM, DESCENT_EM

ADVANCE_EM = 0.5
_EM = 1000
_BOX = (0, -round(DESCENT_EM * _EM), round(ADVANCE_EM * _EM), round(ASCENT_EM * _EM))
_NAME = Name("/OatmillInvisible")
_SYMBOLIC_FIXED_PITCH = 5
# A CMap may list no more in one section.
_SECTION_CODES = 100
_CMAP = b"""/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def
/CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <0000> <FFFF> endcodespacerange
%sendcmap CMapName currentdict /CMap defineresource pop end end
"""


class InvisibleFont:
    """Gives each character a code when it is first used. Call `finish` before the PDF is saved."""

    def __init__(self, pdf: pikepdf.Pdf) -> None:
        self._pdf = pdf
        self._codes: dict[str, int] = {}
        self.object = pdf.make_indirect(
            Dictionary(Type=Name.Font, Subtype=Name.Type0, BaseFont=_NAME, Encoding=Name("/Identity-H"))
        )

    def encode(self, text: str) -> bytes:
        return b"".join(self._codes.setdefault(letter, len(self._codes) + 1).to_bytes(2) for letter in text)

    def finish(self) -> None:
        pdf, program = self._pdf, _true_type()
        descriptor = Dictionary(
            Type=Name.FontDescriptor,
            FontName=_NAME,
            Flags=_SYMBOLIC_FIXED_PITCH,
            FontBBox=list(_BOX),
            ItalicAngle=0,
            Ascent=_BOX[3],
            Descent=_BOX[1],
            CapHeight=_BOX[3],
            StemV=80,
            FontFile2=pdf.make_stream(program, Length1=len(program)),
        )
        glyphs = Dictionary(
            Type=Name.Font,
            Subtype=Name.CIDFontType2,
            BaseFont=_NAME,
            CIDSystemInfo=Dictionary(Registry="Adobe", Ordering="Identity", Supplement=0),
            FontDescriptor=pdf.make_indirect(descriptor),
            DW=_BOX[2],
            CIDToGIDMap=pdf.make_stream(b"\0\0" + b"\0\1" * len(self._codes)),
        )
        self.object.DescendantFonts = [pdf.make_indirect(glyphs)]
        self.object.ToUnicode = pdf.make_stream(self._unicode_map())

    def _unicode_map(self) -> bytes:
        pairs = [
            f"<{code:04x}> <{letter.encode('utf-16-be').hex()}>\n" for letter, code in self._codes.items()
        ]
        sections = (pairs[start : start + _SECTION_CODES] for start in range(0, len(pairs), _SECTION_CODES))
        return (
            _CMAP
            % "".join(f"{len(some)} beginbfchar\n{''.join(some)}endbfchar\n" for some in sections).encode()
        )


def _true_type() -> bytes:
    """Return a font file with the tables that a PDF needs, an empty glyph 0, and glyph 1.

    That is a line across its box. It encloses nothing, yet has the extent by which viewers mark a selection.
    """
    left, bottom, right, top = _BOX
    # One contour that ends at point 1, no instructions, two points on the curve, and their steps in x and y.
    glyph = struct.pack(">5hHH2B4h", 1, *_BOX, 1, 0, 1, 1, left, right - left, bottom, top - bottom)
    tables = {
        b"glyf": glyph,
        b"head": struct.pack(
            ">4L2H2q4h2H3h", 1 << 16, 1 << 16, 0, 0x5F0F3CF5, 3, _EM, 0, 0, *_BOX, 0, 8, 2, 0, 0
        ),
        b"hhea": struct.pack(">L3hH11hH", 1 << 16, top, bottom, 0, right, 0, 0, right, 1, *[0] * 7, 2),
        b"hmtx": struct.pack(">HhHh", right, 0, right, 0),
        b"loca": struct.pack(">3H", 0, 0, len(glyph) // 2),
        b"maxp": struct.pack(">L14H", 1 << 16, 2, 2, 1, 0, 0, 1, *[0] * 8),
    }
    bodies = [table + b"\0" * (-len(table) % 4) for table in tables.values()]
    starts = accumulate(map(len, bodies), initial=12 + 16 * len(tables))
    records = (
        struct.pack(
            ">4s3L", tag, sum(word for (word,) in struct.iter_unpack(">L", body)) % 2**32, start, len(table)
        )
        for (tag, table), body, start in zip(tables.items(), bodies, starts, strict=False)
    )
    return struct.pack(">L4H", 1 << 16, len(tables), 64, 2, 32) + b"".join(records) + b"".join(bodies)
