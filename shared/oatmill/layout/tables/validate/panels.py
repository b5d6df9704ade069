"""Tell a table from call-outs, narrow columns of text and the boxes of a framed page."""

from oatmill.layout.tables.region import Region
from oatmill.layout.tables.structure.rows import Row
from oatmill.layout.tables.table import TableCell
from oatmill.layout.text.fragments import Fragment

# The figure of a call-out is this many times the size of its caption. A table's total or header never is.
MIN_CALL_OUT_RATIO = 1.7
# A box with this many lines, of which this many are bold and as many plain, holds headings and their text.
MIN_SECTION_LINES, MIN_LINES_OF_A_KIND = 15, 3
# Sections' names and descriptions take up no more of a table's rows than this.
MAX_LONE_SHARE = 0.75
# A line of even a narrow column of text has this many words, and this share of them starts in mid-sentence.
MIN_COLUMN_WORDS, MIN_RUN_ON_SHARE = 3, 0.6


def are_call_outs(region: Region) -> bool:
    """Tell whether a line of large figures or titles stands over or under lines of small captions."""
    sizes = [(line[0].size, line[-1].size) for line in region.lines if len(line) > 1]
    return bool(sizes) and max(map(min, sizes)) >= MIN_CALL_OUT_RATIO * min(map(max, sizes))


def is_framed_text(filled: list[TableCell], rows: list[Row]) -> bool:
    """Tell whether one cell, or most of the rows, hold nothing but headings and their text."""
    lone = [row.entries[0].fragment for row in rows if len(row.entries) == 1]
    return (len(lone) > MAX_LONE_SHARE * len(rows) and _is_section(lone)) or any(
        _is_section(cell.fragments) for cell in filled if len(cell.fragments) >= MIN_SECTION_LINES
    )


def _is_section(lines: list[Fragment]) -> bool:
    bold = sum(line.bold for line in lines)
    return len(lines) >= MIN_SECTION_LINES and min(bold, len(lines) - bold) >= MIN_LINES_OF_A_KIND


def is_narrow_text(column: list[TableCell]) -> bool:
    """Tell whether its lines run on as sentences do, though they are too short to pass for prose."""
    lines = [fragment for cell in column for fragment in cell.fragments]
    run_on = sum(line.text[0].islower() for line in lines)
    words = sum(len(line.words) for line in lines)
    return run_on >= MIN_RUN_ON_SHARE * len(lines) and words >= MIN_COLUMN_WORDS * len(lines)
