"""These tests tell the role of a cell or a line from its text."""

import re

from oatmill.layout.text.fragments import Fragment

_FIGURE = r"[-–−+±<>≤≥~*$€£¥(\[ ]*[.,]?\d[\d.,  ]*(?:[eE][-+]?\d+)?[%‰KMBkmx×)\]*†‡ ]*(?:\.[. ]+)?"
# A figure with its sign and marks, or what stands in for one.
is_number = re.compile(rf"{_FIGURE}(?:[-–−±(/]{_FIGURE})?|[-–—−†‡#…]{{1,3}}|[nN][./]?[aA]\.?").fullmatch
is_year = re.compile(r"(?:19|20)\d\d(?:[-–/]\d{2,4})?\W?").fullmatch
has_maths = re.compile(r"[=∈∉⊂⊆⊃⊇∪∩∀∃∑∏∫√∂→↦⇒⇔≡≈∘◦⊕⊗{}]").search
is_bullet = re.compile(r"[•◦▪▫■□●○‣⁃∙·➢➤►▶❖♦◆✓\ue000-\uf8ff]").fullmatch
# What opens an item of a list, a footnote or a reference, or numbers a formula.
is_marker = re.compile(
    r"[^\w\s]{1,3}|o|[(\[]?(?:\d{1,3}(?:\.\d+)*|[A-Za-z]|[ivxIVX]{1,5})[.)\]]{1,2}|\d{1,3}(?:\.\d+)*"
).fullmatch
_TABLE = r"tab(?:le|leau|elle|ella|ela|la|el|\.)|cuadro|表"
_LABEL = r" ?(?:[A-Z]{0,3}[-–.]?\d|[IVX]+\b|[A-Z][.:])"
is_caption = re.compile(rf"(?i:{_TABLE}|exhibit|fig(?:ure|ura|\.)|chart|abbildung){_LABEL}").match
# Not a sentence such as "Table 2 shows".
names_table = re.compile(rf"(?i:{_TABLE}){_LABEL}(?![\d.]*,? [a-z])").match
is_note = re.compile(r"(?i:sources?|notes?|quellen?|fuente|fonte) ?[:.]|[*†‡]+ ?[A-Za-z]").match

# Running text is seldom set narrower than this, and a cell's line is seldom longer.
MIN_PROSE_LETTERS, MIN_PROSE_WORDS = 25, 4


def is_long(fragment: Fragment) -> bool:
    """Tell whether it could be a line of running text."""
    text = fragment.text
    return (
        len(text) >= MIN_PROSE_LETTERS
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
        or above.endswith((" and", " or", " of", " the", " for", " in", " to"))
    )
