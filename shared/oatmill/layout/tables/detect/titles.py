"""Cut a region at the titles and the footer in it, which its rulings or its columns happen to take in."""

from oatmill.layout.tables.detect.figure_rows import is_figure_row
from oatmill.layout.tables.region import Region, TextLine, bounds_of, middle_of
from oatmill.layout.tables.rulings import Rulings, are_same_columns, between
from oatmill.layout.tables.wording import (
    MAX_TITLE_WORDS,
    ends_in_amount,
    is_amount,
    is_figure,
    is_number,
    names_part,
)
from oatmill.layout.text.fragments import Fragment

# One step up the printer's scale; and the size that makes a title even inside a grid.
LARGER_RATIO, LARGER_IN_GRID_RATIO = 1.08, 1.2
# A title has this much more white above it than the rows before it have between them.
MIN_EXTRA_WHITE_EM = 0.35
# The lines of a header that wraps are closer than this.
MIN_TITLE_GAP_EM = 0.45
# A title starts this near to the table's side, or is centred on it to within this.
MAX_OFFSET_EM = 1.0
# One that is centred with spaces may be further off.
MAX_TYPED_OFFSET_EM = 3.0
# A title that starts this far left of the header lacks a cell's padding.
MIN_OUTDENT_EM = 0.25
# Fewer lines over a header's first column may be the rest of it.
MIN_LETTERHEAD_LINES = 3
# A line with more parts is a row already.
MAX_LETTERHEAD_BLOCKS = 3
# The firm's particulars at the foot of a frame have this many lines, after this much white.
MIN_FOOTER_LINES, MIN_FOOTER_GAP_EM = 2, 0.8


def between_titles(region: Region, rulings: Rulings) -> list[Region]:
    """Return the parts, or nothing if there is no title: at the top, at the foot or over a new header."""
    lines = region.lines
    cuts = [
        at
        for at, line in enumerate(lines)
        if (len(line) == 1 and _is_title(at, region, rulings))
        or (len(line) < 3 and line[0].bold and _opens_part(at, region, rulings))
    ]
    if not cuts:
        start, stop = _header_under_letterhead(region), _end_above_footer(region)
        return [part_of(region, start, stop, rulings)] if start or stop < len(lines) else []
    return [
        part_of(region, above + 1, below, rulings)
        for above, below in zip([-1, *cuts], [*cuts, len(lines)], strict=True)
        if any(len(line) > 1 for line in lines[above + 1 : below])
    ]


def _header_under_letterhead(region: Region) -> int:
    """Return the place of the header over the first amount, if white parts it from several lines of text."""
    lines = region.lines
    if region.evidence == "grid" or len(lines[0]) > MAX_LETTERHEAD_BLOCKS:
        return 0
    at = next((at for at, line in enumerate(lines) if is_figure_row(line)), 0) - 1
    # A row of labels over their values is no level of a header.
    least = MIN_LETTERHEAD_LINES - (at > 1 and len(lines[0]) == len(lines[1]) > 1)
    if at < least or not ends_in_amount(lines[at + 1]):
        return 0
    first = lines[at][0]
    is_apart = first.top - lines[at - 1][0].bottom > first.size
    flush = sum(line[0].left < first.right for line in lines[:at])
    return at if is_apart and flush >= least and _heads_rows(lines[at], [lines[at + 1]]) else 0


def _end_above_footer(region: Region) -> int:
    """Return the place of the small print that white parts from the last amount, or else the line count."""
    lines = region.lines
    at = next((at for at in range(len(lines), 0, -1) if ends_in_amount(lines[at - 1])), len(lines))
    if len(lines) - at < MIN_FOOTER_LINES:
        return len(lines)
    amount = lines[at - 1][-1]
    is_small = all(f.size * LARGER_RATIO <= amount.size for line in lines[at:] for f in line)
    return (
        at if is_small and lines[at][0].top - amount.bottom > MIN_FOOTER_GAP_EM * amount.size else len(lines)
    )


def _is_title(at: int, region: Region, rulings: Rulings) -> bool:
    lines = region.lines
    text, cell = lines[at][0], lines[at - 1 if at else -1][-1]
    if len(lines) < 3:
        return False
    if not (text.bold or text.size >= LARGER_RATIO * cell.size):
        return at > 0 and _is_typed_title(at, region, rulings)
    if len(text.words) > MAX_TITLE_WORDS or is_number(text.text) or not _is_placed(lines[at], region):
        return False
    if not at:
        return _opens(region, rulings)
    if region.evidence == "grid" or not _stands_apart(at, lines):
        return False
    if at == len(lines) - 1:
        return any(map(is_figure_row, lines[-4:]))
    if at + 2 >= len(lines):
        return False
    return _heads_totals(text, lines[at + 1 :]) or _heads_rows(lines[at + 1], lines[at + 2 : at + 5])


def _is_typed_title(at: int, region: Region, rulings: Rulings) -> bool:
    """Where all is in one type, it is centred in capitals, between a ruling and a new header."""
    lines, text = region.lines, region.lines[at][0]
    return (
        text.text.isupper()
        and at + 2 < len(lines)
        and abs(text.left + text.right - region.rect[0] - region.rect[2]) / 2
        < MAX_TYPED_OFFSET_EM * text.size
        and bool(between(rulings.horizontal, middle_of(lines[at - 1]), middle_of(lines[at])))
        and _heads_rows(lines[at + 1], lines[at + 2 : at + 5])
    )


def _heads_totals(title: Fragment, below: list[TextLine]) -> bool:
    """Tell whether labelled amounts follow, none of which uses the first column."""
    is_labelled = ends_in_amount(below[0]) and not is_number(below[0][0].text)
    return is_labelled and all(line[0].left > title.right for line in below)


def _opens_part(at: int, region: Region, rulings: Rulings) -> bool:
    """Tell whether it names a part of a form, as "Part II Income" does, and is under no header."""
    lines = region.lines
    if not names_part(lines[at]) or (at + 1 < len(lines) and names_part(lines[at + 1])):
        return False
    if at in (0, len(lines) - 1):
        return len(lines) > 1
    if region.evidence != "grid":
        return False
    left, _, right, _ = region.rect
    first, following = (rulings.walls_at(middle_of(lines[index]), left, right) for index in (0, at + 1))
    return len(first) != len(following) or not are_same_columns(first, following)


def _is_placed(line: TextLine, region: Region) -> bool:
    text, (left, _, right, _) = line[0], region.rect
    offset = min(text.left - left, abs(text.left + text.right - left - right) / 2)
    return offset < MAX_OFFSET_EM * text.size


def _opens(region: Region, rulings: Rulings) -> bool:
    """Tell whether the first line stands over a whole header, and is no level or wrapped line of it."""
    title, header, *body = region.lines
    text = title[0]
    # Headers of one line are centred on those of two.
    if body[1:] and body[0][0].top < header[0].bottom:
        header = sorted(header + body.pop(0), key=lambda cell: cell.left)
    if len(header) < 2 or is_figure_row(header) or text.text[-1] == ":":
        return False
    ratio = text.size / max([fragment.size for fragment in header])
    if region.evidence == "grid":
        return ratio >= LARGER_IN_GRID_RATIO
    if ratio >= LARGER_RATIO:
        return True
    white, outdent = (header[0].top - text.bottom) / text.size, (header[0].left - text.left) / text.size
    is_apart = (
        white > MIN_TITLE_GAP_EM
        or MIN_OUTDENT_EM < outdent < MAX_OFFSET_EM
        or any(
            start <= header[0].left and header[-1].right <= end
            for _, start, end in between(rulings.horizontal, middle_of(title), middle_of(header))
        )
    )
    return is_apart and len(header) >= max(map(_count_cells, body)) and _heads_rows(header, body[:3])


def _count_cells(line: TextLine) -> int:
    return sum([any(map(str.isalnum, fragment.text)) for fragment in line])


def _stands_apart(at: int, lines: list[TextLine]) -> bool:
    text = lines[at][0]
    white = text.top - lines[at - 1][0].bottom
    usual = lines[at - 1][0].top - lines[at - 2][0].bottom if at > 1 else 0.0
    return white > min(usual, text.size) + MIN_EXTRA_WHITE_EM * text.size


def _heads_rows(header: TextLine, body: list[TextLine]) -> bool:
    """Tell whether a line of words stands over a row with digits where it has none."""
    row = max(body, key=len)
    return (
        len(header) > 1
        and not any(is_figure(cell.text) for cell in header)
        and 2 * len(header) > _count_cells(row)
        and (
            any(is_amount(cell.text) for cell in row)
            or (header[-1].bold > row[-1].bold and len(row) > 1)
            or sum(cell.text[-1].isdigit() for cell in row) > 1
        )
    )


def part_of(region: Region, start: int, stop: int, rulings: Rulings) -> Region:
    """Return some of the lines, from the ruling over the first to that under the last, if these are near."""
    lines = region.lines
    left, top, right, bottom = region.rect
    _, first, _, last = bounds_of(lines[start:stop])
    reach = lines[start][0].size
    if start:
        above = between(rulings.horizontal, max(lines[start - 1][0].bottom, first - reach), first)
        top = above[-1][0] if above else first
    if stop < len(lines):
        below = between(rulings.horizontal, last, min(lines[stop][0].top, last + reach))
        bottom = below[0][0] if below else last
    return Region((left, top, right, bottom), region.evidence, lines[start:stop])
