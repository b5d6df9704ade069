"""Find breaches of PDF's syntax, which PDFium skips in silence, in bytes that have no checksum.

Every file goes through here, so each test works on all the bytes at once and not token by token.
"""

import re
from collections.abc import Iterator

_PLAIN_STRING = rb"[^()\\]++|\\."
_STRING = rb"\((?:%s|\((?:%s|\((?:%s)*+\))*+\))*+\)" % ((_PLAIN_STRING,) * 3)
# One pattern each, because a search for one first byte is several times as quick as one for a choice.
_LITERALS = [re.compile(pattern, re.DOTALL) for pattern in (_STRING, rb"%[^\r\n]*")]
_HEX_STRING = re.compile(rb"<(?<!<<)[\da-fA-F\s]*+>")
_TABLE = re.compile(rb"xref[0-9 \r\nfn]*+")
_INLINE_IMAGE = re.compile(rb"BI\s*/.*?\sID\s.*?EI(?=\s[ -~\s]{8}|[ -~\s]{0,8}\Z)", re.DOTALL)
# A vertical tab is white space to Python, and not to PDF.
_TO_SPACES = bytes.maketrans(b"<>[]\0\v", b"     ?")
_NUMERALS = b"0123456789+-."

_KEYWORDS = frozenset(b"R obj endobj endstream true false null xref n f trailer startxref".split())
# Without their digits: `d` stands for d0 and d1 too.
_OPERATORS = frozenset(
    b"""b B b* B* BDC BMC BT BX c cm CS cs d Do DP EMC ET EX f F f* G g gs h i j J K k l m M MP n q Q re
    RG rg ri s S SC sc SCN scn sh T* Tc Td TD Tf Tj TJ TL Tm Tr Ts Tw Tz v w W W* y ' "
    true false null""".split()
)
# If one of these is misspelt, text is lost or changed.
VITAL_NAMES = b"""/Contents /Resources /XObject /Annots /Subtype /Length /Filter /FlateDecode /LZWDecode
    /ASCII85Decode /ASCIIHexDecode /RunLengthDecode /DecodeParms /Predictor /Columns /Encoding /BaseEncoding
    /Differences /WinAnsiEncoding /MacRomanEncoding /ToUnicode /DescendantFonts /MediaBox /AcroForm
    /Widget""".split()
_BEARS_ON_TEXT = re.compile(rb"/(?:Page|Kids|Contents|BaseFont|Encoding|Differences|Length|Widget|Catalog)\b")


def is_sound_content(content: bytes) -> bool:
    """Tell whether a content stream has only known operators, and closes its strings and arrays."""
    code = _without_literals(_INLINE_IMAGE.sub(b" ", content) if b"BI" in content else content)
    # BX begins a section that may hold the operators of later versions.
    unknown = {token for token in _tokens(code) - _OPERATORS if not token.startswith(b"/")}
    return _is_balanced(code) and (not unknown or b"BX" in code)


def malformed_objects(objects: bytes) -> Iterator[bytes]:
    """Yield those objects that break the syntax or misspell a vital name. `objects` lack streams' data."""
    # Tables have a check of their own, and may be a quarter of the bytes.
    if _is_malformed(_TABLE.sub(b"xref ", objects)):
        yield from filter(_is_malformed, objects.split(b"endobj"))


def bears_on_text(item: bytes) -> bool:
    """Tell whether an object is of a kind that pages are drawn with, unlike a bookmark or the properties."""
    return bool(_BEARS_ON_TEXT.search(item))


def _is_malformed(objects: bytes) -> bool:
    code = _without_literals(objects)
    tokens = _tokens(code)
    return (
        not _is_balanced(code)
        or any(token[0] != ord("/") for token in tokens - _KEYWORDS)
        or not _MISSPELLINGS.isdisjoint(tokens)
    )


def _without_literals(code: bytes) -> bytes:
    for literal in (*_LITERALS, _HEX_STRING):
        code = literal.sub(b" ", code)
    return code


def _tokens(code: bytes) -> set[bytes]:
    """Return the distinct names and keywords, less their digits."""
    # Without their numbers most objects are alike, so only one of each kind is split into tokens.
    head, *objects = code.translate(_TO_SPACES, _NUMERALS).split(b" obj")
    return set(b" obj".join([head, *set(objects)]).replace(b"/", b" /").split())


def _is_balanced(code: bytes) -> bool:
    brackets = code.translate(None, _NOT_BRACKETS)
    return all(
        brackets.count(opening) == brackets.count(closing) for opening, closing in (b"[]", b"<>", b"()")
    )


def _misspellings(name: bytes) -> set[bytes]:
    """Return the tokens that one flipped bit makes of a name, or of the space after it."""
    spaced = int.from_bytes(name + b" ")
    flipped = ((spaced ^ 1 << bit).to_bytes(len(name) + 1) for bit in range(8 * len(name)))
    (whole,) = _tokens(name)
    tokens = _tokens(b" ".join(flipped))
    # Its beginning, such as /Annot, may be a name in its own right.
    return {token for token in tokens if len(token) >= len(whole) - 1 and not whole.startswith(token)}


_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]<>()"))
_MISSPELLINGS = frozenset(token for name in VITAL_NAMES for token in _misspellings(name))
