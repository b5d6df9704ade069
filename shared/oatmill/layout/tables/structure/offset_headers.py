"""Put a header over its cells where they are aligned so differently that white runs between them."""

from itertools import pairwise

from oatmill.layout.tables.structure.columns import Edge
from oatmill.layout.tables.structure.entries import Entries
from oatmill.layout.tables.structure.rows import Row
from oatmill.layout.tables.wording import is_number


def edges_under_headers(edges: list[Edge], rows: list[Row]) -> list[Edge] | None:
    """Return better edges, if one column has only a header and another has only cells."""
    header = [entry for row in rows if row.is_header for entry in row.entries]
    headed = {column for entry in header for column in range(entry.first, entry.last + 1)}
    if not headed or len(headed) > len(edges):
        return None
    # The label of a total stands wherever there is room, so only the fuller rows count.
    body = [row.entries for row in rows if not row.is_header]
    fullest = max(map(len, body), default=0)
    items = [entries for entries in body if 2 * len(entries) > fullest and not entries[0].first]
    texts = {entry.first: entry.fragment.text for entries in items for entry in entries}
    bare, unheaded = headed - texts.keys(), texts.keys() - headed
    if not bare or not unheaded:
        return None
    if len(bare) == len(unheaded) and 0 in headed and not any(edge.rulings for edge in edges):
        cells = [entry for entries in items for entry in entries]
        if paired := _paired(_extents(header), _extents(cells)):
            return paired
    dropped = set()
    for column in sorted(unheaded):
        # Figures are flush right, and so lie right of their header. Words lie left of theirs.
        for side in (column - 1, column + 1) if is_number(texts[column]) else (column + 1, column - 1):
            if side in bare and not edges[min(side, column)].rulings:
                bare.remove(side)
                dropped.add(min(side, column))
                break
    return [edge for at, edge in enumerate(edges) if at not in dropped] if dropped else None


def _extents(entries: Entries) -> list[tuple[float, float]]:
    """Return the left and right of the text in each column that has some."""
    extents: dict[int, tuple[float, float]] = {}
    for entry in entries:
        left, right = extents.get(entry.first, (entry.fragment.left, entry.fragment.right))
        extents[entry.first] = min(left, entry.fragment.left), max(right, entry.fragment.right)
    return sorted(extents.values())


def _paired(headers: list[tuple[float, float]], cells: list[tuple[float, float]]) -> list[Edge]:
    """Give each header the next column of cells, if white then runs between all the pairs."""
    if len(headers) != len(cells):
        return []
    columns = [(min(a[0], b[0]), max(a[1], b[1])) for a, b in zip(headers, cells, strict=True)]
    gaps = [(a[1], b[0]) for a, b in pairwise(columns)]
    return [Edge((start + end) / 2, []) for start, end in gaps] if all(a < b for a, b in gaps) else []
