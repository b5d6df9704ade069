"""These tests tell the role of a cell or a line from its text."""

import re

from oatmill.layout.lexicon import (
    CAPTION_LABEL,
    CELL_MARKER,
    LONE_BULLET,
    MIN_PROSE_LINE_LETTERS,
    OPEN_ENDS,
    TABLE_CAPTION,
    TABLE_NOTE,
)
from oatmill.layout.text.fragments import Fragment
from oatmill.model.marks import SCRIPT

_FIGURE = rf"[-–−+±<>≤≥~*$€£¥(\[ ]*[.,]?\d[\d.,  ]*(?:[eE][-+]?\d+)?[%‰KMBkmx×)\]*†‡ ]*{SCRIPT}*(?:\.[. ]+)?"
# A figure with its sign and marks, or what stands in for one.
is_number = re.compile(rf"{_FIGURE}(?:[-–−±(/]{_FIGURE})?|[-–—−†‡#…]{{1,3}}|[nN][./]?[aA]\.?").fullmatch
is_year = re.compile(r"(?:19|20)\d\d(?:[-–/]\d{2,4})?\W?").fullmatch
has_maths = re.compile(r"[=∈∉⊂⊆⊃⊇∪∩∀∃∑∏∫√∂→↦⇒⇔≡≈∘◦⊕⊗{}]").search
is_bullet, is_marker = LONE_BULLET.fullmatch, CELL_MARKER.fullmatch
is_caption, names_table, is_note = CAPTION_LABEL.match, TABLE_CAPTION.match, TABLE_NOTE.match

# A line of running text seldom has fewer.
MIN_PROSE_WORDS = 4


def is_long(fragment: Fragment) -> bool:
    """Tell whether it could be a line of running text."""
    text = fragment.text
    return (
        len(text) >= MIN_PROSE_LINE_LETTERS
        and (len(fragment.words) >= MIN_PROSE_WORDS or not text.isascii())
        and not (text[-1].isdigit() and text[0].isdigit())
        and not text.endswith(("...", ". .", "……"))
    )


def carries_on(above: str, below: str) -> bool:
    """Tell whether the wording shows that the second line finishes the first."""
    return (
        (below[0].islower() and not (above[0].islower() and " " not in above))
        or (below[0] == "(" and above[0] != "(" and not is_marker(below.partition(" ")[0]))
        or (above[-1] in ",-/&=+" and len(above) > 1)
        or (" " in above and above.rpartition(" ")[2] in OPEN_ENDS)
    )
