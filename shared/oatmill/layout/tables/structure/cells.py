"""Make cells, with their spans, from rows and column edges."""

from bisect import bisect, bisect_left
from itertools import pairwise

from oatmill.layout.tables.region import Region
from oatmill.layout.tables.shading import Ruling
from oatmill.layout.tables.structure.columns import Edge
from oatmill.layout.tables.structure.rows import Row, ruled_columns
from oatmill.layout.tables.structure.wrapped_rows import MAX_LINE_GAP_EM
from oatmill.layout.tables.table import Table, TableCell
from oatmill.layout.tables.wording import carries_on, is_number

# A group header is centred over its columns to within this.
MAX_OFF_CENTRE_EM = 1.0
# Or this share of their width, as text need not fill its columns; more if no other header could claim them.
MAX_OFF_CENTRE_SHARE, MAX_OFF_CENTRE_SHARE_ALONE = 0.05, 0.15


def rows_to_table(rows: list[Row], edges: list[Edge], region: Region) -> Table:
    xs = [region.rect[0], *(edge.x for edge in edges), region.rect[2]]
    has_groups = len(rows) > 1 and rows[1].is_header
    extents = _text_extents(rows, xs) if has_groups else list(pairwise(xs))
    open_edges = _open_edges(rows, edges)
    header_edges = _edges_in_header(rows, edges) if has_groups else edges
    grid = []
    for index, row in enumerate(rows):
        cells = _side_by_side(row, index, len(extents))
        if len(row.entries) == 1 and _is_centred_title(row, xs):
            cells = [_merged(cells)]
        elif missing := open_edges[index]:
            if row.is_header:
                missing = {column for column in missing if header_edges[column - 1].rulings}
            cells = _across_missing_rulings(cells, missing)
        if row.is_header and index + 1 < len(rows) and rows[index + 1].is_header:
            cells = _over_their_groups(cells, rows[index + 1], header_edges, extents)
        grid.append(cells)
    cells = _stacked(grid, rows, [(a + b) / 2 for a, b in extents], all(edge.rulings for edge in edges))
    starts = _drop_covered_rows(cells, len(rows))
    return Table(region.rect, cells, xs, [*(rows[at].top for at in starts), region.rect[3]])


def _is_centred_title(row: Row, xs: list[float]) -> bool:
    """Tell whether its only text names a section, in the middle of the whole table."""
    entry, text = row.entries[0], row.entries[0].fragment
    is_centred = abs(text.left + text.right - xs[0] - xs[-1]) < MAX_OFF_CENTRE_EM * text.size
    return (
        is_centred
        and not is_number(text.text)
        and (entry.first < entry.last or bool(row.rulings and text.bold))
    )


def _text_extents(rows: list[Row], xs: list[float]) -> list[tuple[float, float]]:
    lefts, rights = xs[1:], xs[:-1]
    for row in rows:
        for entry in row.entries:
            if entry.first == entry.last:
                if entry.fragment.left < lefts[entry.first]:
                    lefts[entry.first] = entry.fragment.left
                if entry.fragment.right > rights[entry.first]:
                    rights[entry.first] = entry.fragment.right
    return [(min(pair), max(pair)) for pair in zip(lefts, rights, strict=True)]


def _edges_in_header(rows: list[Row], edges: list[Edge]) -> list[Edge]:
    """Where white parts most columns, a ruling that starts under the header says nothing of its spans."""
    if 2 * sum(bool(edge.rulings) for edge in edges) >= len(edges):
        return edges
    header = [row for row in rows if row.is_header]
    foot = (header[-1].top + header[-1].bottom) / 2
    filled = {entry.first for row in header for entry in row.entries}
    return [
        Edge(edge.x, []) if {at, at + 1} <= filled and all(top > foot for _, top, _ in edge.rulings) else edge
        for at, edge in enumerate(edges)
    ]


def _open_edges(rows: list[Row], edges: list[Edge]) -> list[set[int]]:
    """For each row, return the columns whose left ruling is missing in it, though drawn wherever it is
    needed.
    """
    ys = [(row.top + row.bottom) / 2 for row in rows]
    missing: list[set[int]] = [set() for _ in rows]
    for column, edge in enumerate(edges, 1):
        if not edge.rulings or edge.rulings[0][1] < ys[0] <= ys[-1] < edge.rulings[0][2]:
            continue
        ruled = {at for _, top, bottom in edge.rulings for at in range(bisect(ys, top), bisect(ys, bottom))}
        if ruled and len(ruled) < len(rows):
            unruled = [at for at in range(len(rows)) if at not in ruled]
            is_needed = any(entry.first == column for at in unruled for entry in rows[at].entries)
            is_usual = 2 * len(ruled) >= len(rows) or not is_needed
            for at in unruled:
                if is_usual or rows[at].is_header:
                    missing[at].add(column)
    return missing


def _side_by_side(row: Row, index: int, count: int) -> list[TableCell]:
    is_header = row.is_header
    owners = cells = [TableCell(index, column, 1, 1, is_header, []) for column in range(count)]
    if spanning := [entry for entry in row.entries if entry.first < entry.last]:
        for column in sorted({c for entry in spanning for c in range(entry.first + 1, entry.last + 1)}):
            owners[column] = owners[column - 1]
            owners[column].column_span += 1
        cells = [cell for column, cell in enumerate(owners) if cell.column == column]
    for entry in row.entries:
        owners[entry.first].fragments.append(entry.fragment)
    return cells


def _across_missing_rulings(cells: list[TableCell], missing: set[int]) -> list[TableCell]:
    """Cells with no ruling between them are one, unless more than one has text."""
    boxes: list[list[TableCell]] = []
    for cell in cells:
        if cell.column not in missing:
            boxes.append([])
        boxes[-1].append(cell)
    joined = []
    for box in boxes:
        is_one = sum(bool(cell.fragments) for cell in box) <= 1
        joined += [_merged(box)] if is_one else box
    return joined


def _merged(cells: list[TableCell]) -> TableCell:
    first = cells[0]
    first.column_span = sum(cell.column_span for cell in cells)
    first.fragments = [fragment for cell in cells for fragment in cell.fragments]
    return first


def _over_their_groups(
    cells: list[TableCell], below: Row, edges: list[Edge], extents: list[tuple[float, float]]
) -> list[TableCell]:
    """Widens each group header over the empty cells beside it, as far as its ruling or its centring shows."""
    at = 0
    while at < len(cells):
        cell = cells[at]
        if cell.fragments and (cell.column or cell.column_span > 1):
            low = high = at
            while low and _is_free(cells[low - 1], cells[low], edges) and cells[low - 1].column:
                low -= 1
            while high + 1 < len(cells) and _is_free(cells[high + 1], cells[high + 1], edges):
                high += 1
            sides = [cell.column for cell in (cells[low], *cells[high + 1 : high + 2])]
            if not all(column and edges[column - 1].rulings for column in sides):
                low, high = _group_of(cells, at, range(low, high + 1), below.rulings, extents)
            cells[low : high + 1] = [_merged(cells[low : high + 1])]
            at = low
        at += 1
    return cells


def _is_free(cell: TableCell, right_of_edge: TableCell, edges: list[Edge]) -> bool:
    return not cell.fragments and not edges[right_of_edge.column - 1].rulings


def _group_of(
    cells: list[TableCell], at: int, room: range, rulings: list[Ruling], extents: list[tuple[float, float]]
) -> tuple[int, int]:
    text = cells[at].fragments[-1]
    centre = (text.left + text.right) / 2
    lefts = {i: extents[cells[i].column][0] for i in room}
    rights = {i: extents[cells[i].column + cells[i].column_span - 1][1] for i in room}
    ruling = next((ruling for ruling in rulings if ruling[1] <= centre <= ruling[2]), None)
    if rulings and sum(bool(cell.fragments) for cell in cells if cell.column) == 1:
        # A ruling may come in a piece for each column.
        pieces = [r for r in rulings if r[1] >= extents[0][1]]
        whole = (0.0, min(r[1] for r in pieces), max(r[2] for r in pieces)) if pieces else None
        if whole and abs((whole[1] + whole[2]) / 2 - centre) < MAX_OFF_CENTRE_EM * text.size:
            ruling = whole
    if ruling:
        under = [i for i, c in enumerate(cells) if ruling[1] <= sum(extents[c.column]) / 2 <= ruling[2]]
        is_one_of_many = under == [at] and len(rulings) >= len(cells) - 1 > 1
        if (
            under
            and not is_one_of_many
            and under[0] <= at <= under[-1]
            and under[0] in room
            and under[-1] in room
        ):
            return under[0], under[-1]
    elif rulings:
        return at, at
    share = MAX_OFF_CENTRE_SHARE if len(room) < len(cells) - 1 else MAX_OFF_CENTRE_SHARE_ALONE
    centred = [
        (high - low, low, high)
        for low in range(room.start, at + 1)
        for high in range(at, room.stop)
        if abs((lefts[low] + rights[high]) / 2 - centre)
        < max(MAX_OFF_CENTRE_EM * text.size, share * (rights[high] - lefts[low]))
    ]
    return max(centred)[1:] if centred else (at, at)


def _stacked(
    grid: list[list[TableCell]], rows: list[Row], middles: list[float], is_boxed: bool
) -> list[TableCell]:
    """Joins cells of the same columns, one above the other, that no ruling parts."""
    runs: list[list[TableCell]] = []
    open_runs: dict[int, list[TableCell]] = {}
    is_grouped = sum([bool(row.rulings) for row in rows if not row.is_header]) > 1
    for index in range(1, len(rows)):
        continued, open_runs = open_runs, {}
        if unruled := _unruled_columns(rows[index - 1], rows[index], middles, is_grouped):
            above = {cell.column: cell for cell in grid[index - 1] if cell.column in unruled}
            for cell in grid[index]:
                if cell.column in above and above[cell.column].column_span == cell.column_span:
                    if not (run := continued.get(cell.column)):
                        runs.append(run := [above[cell.column]])
                    run.append(cell)
                    open_runs[cell.column] = run
    for whole in runs:
        for run in [whole] if _holds_one_text(whole, rows, is_boxed) else _sentences(whole, rows):
            run[0].row_span = len(run)
            run[0].fragments = [fragment for cell in run for fragment in cell.fragments]
            for cell in run[1:]:
                cell.row_span = 0
    return [cell for cells in grid for cell in cells if cell.row_span]


def _drop_covered_rows(cells: list[TableCell], count: int) -> list[int]:
    """Renumber the rows, and return those kept: one in which no cell starts is part of the one above."""
    starts = sorted({cell.row for cell in cells})
    if len(starts) < count:
        for cell in cells:
            row = bisect_left(starts, cell.row)
            cell.row, cell.row_span = row, bisect_left(starts, cell.row + cell.row_span) - row
    return starts


def _unruled_columns(above: Row, row: Row, middles: list[float], is_grouped: bool) -> set[int]:
    """Return where a cell may run on from the row above. Between rulings that gather rows, a label may."""
    if above.is_header and not row.is_header:
        return set()
    if not row.rulings and not row.is_header:
        return {0} if is_grouped else set()
    for _, start, end in row.rulings:
        if start < middles[0] and middles[-1] < end:
            return set()
    return set(range(len(middles))) - ruled_columns(row.rulings, middles)


def _holds_one_text(run: list[TableCell], rows: list[Row], is_boxed: bool) -> bool:
    """Tell cells that hold one text from a column that merely has no rulings, and a text in each row."""
    first = run[0]
    if first.header:
        return True
    filled = [cell for cell in run if cell.fragments]
    is_ruled = all(rows[cell.row].rulings for cell in run[1:])
    if not is_ruled and (not filled or (len(rows[filled[0].row].entries) == 1 and filled[0] is first)):
        return False
    # The totals under an invoice's last item have fewer cells than it, and are no part of its group.
    counts = [len({entry.first for entry in rows[cell.row].entries}) for cell in run]
    if not is_ruled and filled == [first] and 2 * min(counts) <= max(counts):
        return False
    # In a grid, a box of its own around a few of the rows holds one cell, however well its lines fill them.
    is_own_box = is_boxed and len(run) < sum(not row.is_header for row in rows)
    is_likely = is_ruled and (len(filled) < len(run) or is_own_box)
    return all(_is_one_text(a, b, is_likely) for a, b in pairwise(filled))


def _sentences(run: list[TableCell], rows: list[Row]) -> list[list[TableCell]]:
    """Return the stretches in which a box's sentence runs on past the rulings of the boxes beside it."""
    stretches = [run[:1]]
    for upper, lower in pairwise(run):
        runs_on = (
            rows[lower.row].rulings
            and len(upper.fragments) > 1 < len(lower.fragments)
            and lower.fragments[0].text[0].islower()
            and _is_one_text(upper, lower, False)
        )
        if not runs_on:
            stretches.append([])
        stretches[-1].append(lower)
    return [stretch for stretch in stretches if len(stretch) > 1]


def _is_one_text(upper: TableCell, lower: TableCell, is_likely: bool) -> bool:
    a, b = upper.fragments[-1], lower.fragments[0]
    if b.top - a.bottom > MAX_LINE_GAP_EM * b.size or (is_number(a.text) and is_number(b.text)):
        return False
    return is_likely or carries_on(a.text, b.text)
