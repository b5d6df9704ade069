"""Divide a table's bands into rows."""

from bisect import bisect
from itertools import accumulate, pairwise

from msgspec import Struct

from oatmill.layout.tables.region import Region
from oatmill.layout.tables.shading import Ruling
from oatmill.layout.tables.structure.bands import Band
from oatmill.layout.tables.structure.entries import Entries, line_to_entries
from oatmill.layout.tables.structure.header import (
    MAX_HEADER_LINES,
    count_header,
    header_levels,
)
from oatmill.layout.tables.structure.wrapped_rows import (
    MIN_RULED_ROWS,
    are_parallel_entries,
    holds_several_rows,
    interleaved,
    lines_to_rows,
)


class Row(Struct):
    top: float
    bottom: float
    rulings: list[Ruling]  # along its top
    entries: Entries  # line by line
    is_header: bool = False


def bands_to_rows(bands: list[Band], xs: list[float], region: Region) -> list[Row]:
    """`xs` are the edges between the columns."""
    placed = [[line_to_entries(line, xs) for line in band.lines] for band in bands]
    if region.evidence == "grid":
        bands, placed = _without_stray_rulings(bands, placed, xs, region)
    header = count_header(bands, placed, region.rect[2] - region.rect[0])
    header_bands = bisect(list(accumulate(map(len, placed))), header) if header else 0
    is_ruled = len(bands) - header_bands >= MIN_RULED_ROWS or region.evidence == "grid"
    widths = _column_widths(placed, len(xs) + 1) if any(len(lines) > 1 for lines in placed) else []
    rows = []
    for band, lines in zip(bands, placed, strict=True):
        header_lines = min(header, len(lines))
        header -= header_lines
        if len(lines) == 1:
            rows.append(Row(band.top, band.bottom, band.rulings, lines[0], header_lines > 0))
            continue
        groups = header_levels(lines[:header_lines])
        levels, body = len(groups), lines[header_lines:]
        if is_ruled and are_parallel_entries(body, widths):
            groups += interleaved(body)
        elif len(body) > 1 and (not is_ruled or holds_several_rows(body, widths, len(bands) - header_bands)):
            groups += lines_to_rows(body, widths)
        elif body or not groups:
            groups.append([entry for line in body for entry in line])
        rows += band_to_rows(band, groups, levels)
    return rows


def band_to_rows(band: Band, groups: list[Entries], levels: int) -> list[Row]:
    """Make a row of each group of the band's lines. The first `levels` of them are the header."""
    cuts = [(a[-1].fragment.bottom + b[0].fragment.top) / 2 for a, b in pairwise(groups)]
    return [
        Row(top, bottom, [] if at else band.rulings, groups[at], at < levels)
        for at, (top, bottom) in enumerate(pairwise([band.top, *cuts, band.bottom]))
    ]


def ruled_columns(rulings: list[Ruling], middles: list[float]) -> set[int]:
    return {c for _, start, end in rulings for c in range(bisect(middles, start), bisect(middles, end))}


def _without_stray_rulings(
    bands: list[Band], placed: list[list[Entries]], xs: list[float], region: Region
) -> tuple[list[Band], list[list[Entries]]]:
    """Drop each short ruling that lacks text above or below it, as that of a check box does."""
    left, _, right, _ = region.rect
    middles = [(a + b) / 2 for a, b in pairwise([left, *xs, right])]
    kept_bands, kept = bands[:1], placed[:1]
    for band, lines in zip(bands[1:], placed[1:], strict=True):
        if 2 * sum([end - start for _, start, end in band.rulings]) < right - left:
            ruled = ruled_columns(band.rulings, middles)
            if not ruled & _used(kept[-1][-MAX_HEADER_LINES:]) & _used(lines):
                kept_bands[-1].bottom = band.bottom
                kept[-1] += lines
                continue
        kept_bands.append(band)
        kept.append(lines)
    return kept_bands, kept


def _used(lines: list[Entries]) -> set[int]:
    return {column for line in lines for e in line for column in range(e.first, e.last + 1)}


def _column_widths(placed: list[list[Entries]], count: int) -> list[float]:
    widths = [0.0] * count
    for lines in placed:
        for line in lines:
            for entry in line:
                width = entry.fragment.right - entry.fragment.left
                if width > widths[entry.first] and entry.first == entry.last:
                    widths[entry.first] = width
    return widths
