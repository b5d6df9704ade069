"""Where colons are lined up between labels and their values, each colon starts a row."""

from itertools import pairwise

from oatmill.layout.tables.region import TextLine
from oatmill.layout.tables.structure.bands import Band
from oatmill.layout.tables.structure.entries import gap_between, line_to_entries
from oatmill.layout.tables.structure.rows import Row, band_to_rows
from oatmill.layout.tables.structure.wrapped_rows import MAX_LINE_GAP_EM

COLONS = (":", "：")
# One colon may stand apart by chance.
MIN_COLONS = 2


def has_lone_colons(lines: list[TextLine]) -> bool:
    return sum([len(line) > 1 and line[1].text in COLONS for line in lines]) >= MIN_COLONS


def colon_rows(band: Band, xs: list[float]) -> list[Row]:
    """Return a row for each label with its value, and for each line that stands apart from them."""
    lines = [line_to_entries(line, xs) for line in band.lines]
    groups = [list(lines[0])]
    for above, line in pairwise(lines):
        is_apart = not line[0].first and gap_between(above, line) > MAX_LINE_GAP_EM
        if is_apart or any(entry.fragment.text[0] in COLONS for entry in line):
            groups.append([])
        groups[-1] += line
    return band_to_rows(band, groups, 0)
