"""Tell whether a table's first row is its header, where the file does not say so outright."""

import re
from collections.abc import Sequence

from oatmill.formats.docx.markup import Node, W, child, switch, value

_is_year = re.compile(r"(?:19|20)\d\d").fullmatch
_NO_FILL = (None, "auto", "FFFFFF")

# A row's cells: each one's text, and its node.
Row = Sequence[tuple[str, Node]]


def is_header(first: Row, body: Sequence[Row], is_styled: bool) -> bool:
    """Judge a first row by the rows under it.

    `is_styled` says that the table's style may set it apart. Word turns that on for every new table, so it
    only counts where the row does not read as data.
    """
    if body and _is_emphasised(first) and not _is_emphasised(body[0]):
        return True
    columns = zip(
        *([text for text, _ in row] for row in (first, *body) if len(row) == len(first)), strict=True
    )
    over_figures = [
        top for top, *under in columns if top and any(under) and all(map(_is_figure, filter(None, under)))
    ]
    names = [text for text in over_figures if _is_year(text) or not _is_figure(text)]
    is_field = len(first) > 1 and first[0][0].endswith(":") and not first[1][0].endswith(":")
    if is_field or (over_figures and not names and first[0][0]):
        return False
    return is_styled or (bool(names) and names == over_figures)


def _is_figure(text: str) -> bool:
    return sum(map(str.isalpha, text)) < sum(map(str.isdigit, text))


def _is_emphasised(row: Row) -> bool:
    """Tell whether each cell that has text is bold, shaded or in a heading's style."""
    filled = [node for text, node in row if text]
    return bool(filled) and all(_is_bold(node) or _is_shaded(node) or _is_heading(node) for node in filled)


def _is_bold(cell: Node) -> bool:
    runs = [child(run, "rPr") for run in cell.iter(f"{W}r") if (run.findtext(f"{W}t") or "").strip()]
    return bool(runs) and all(switch(run, "b") or value(run, "rStyle") == "Strong" for run in runs)


def _is_shaded(cell: Node) -> bool:
    shading = child(child(cell, "tcPr"), "shd")
    return shading is not None and shading.get(f"{W}fill") not in _NO_FILL


def _is_heading(cell: Node) -> bool:
    return "head" in (value(child(child(cell, "p"), "pPr"), "pStyle") or "").lower()
