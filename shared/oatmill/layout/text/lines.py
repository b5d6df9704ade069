"""Join the fragments of one column or cell into its lines."""

from operator import attrgetter

from oatmill.layout.text.fragments import Fragment, fragment_of, joined, rows_of

# A row of nothing but such scraps, which reaches into a line, holds its indices and fractions.
MAX_SCRAP_LETTERS = 4
MAX_SCRAP_SIZE_RATIO = 0.85

_left = attrgetter("left")


def lines_of(fragments: list[Fragment]) -> list[Fragment]:
    """Return the lines from the top. All that stands level is one line, however wide its gaps."""
    if len(fragments) < 2:
        return fragments
    lines: list[Fragment] = []
    last_is_scraps = False
    for row in rows_of(fragments):
        line = row[0] if len(row) == 1 else joined(row)
        is_scraps = len(row[0].text) <= MAX_SCRAP_LETTERS and (
            len(row) == 1 or all(len(f.text) <= MAX_SCRAP_LETTERS for f in row)
        )
        if (is_scraps or last_is_scraps) and lines and line.top < lines[-1].bottom:
            last = lines[-1]
            small, large = (line, last) if is_scraps else (last, line)
            if small.size <= MAX_SCRAP_SIZE_RATIO * large.size and len(large.text) > len(small.text):
                lines[-1], last_is_scraps = fragment_of(sorted(last.words + line.words, key=_left)), False
                continue
        lines.append(line)
        last_is_scraps = is_scraps
    return lines
