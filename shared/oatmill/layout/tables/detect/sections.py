"""Cut a region at the numbered headings of the page, which its rulings happen to enclose."""

from collections.abc import Iterator
from itertools import groupby

from oatmill.layout.lexicon import NAMED_NUMBER, SECTION_NUMBER
from oatmill.layout.tables.region import Region, TextLine, bounds_of
from oatmill.layout.tables.structure.colon_rows import has_lone_colons
from oatmill.layout.tables.wording import is_figure

# In a statement, whose numbered sections are its own, more than this share of the lines ends in a figure.
MAX_FIGURE_SHARE = 0.25
# A longer line is a numbered question of a form.
MAX_HEADING_WORDS = 12


def encloses_headings(region: Region) -> bool:
    lines = region.lines
    return region.evidence != "grid" and any(map(_is_heading, lines[1:])) and not _is_statement(lines)


def between_headings(region: Region) -> Iterator[Region]:
    """Yield the parts. The rulings were the page's, so a part's text alone must show that it is a table."""
    for is_heading, group in groupby(region.lines, _is_heading):
        part = list(group)
        if not is_heading and any(len(line) > 1 for line in part):
            yield Region(bounds_of(part), region.evidence if has_lone_colons(part) else "text", part)


def _is_heading(line: TextLine) -> bool:
    first = line[0]
    if not first.bold or len(line) > 2 or not line[-1].bold or (len(line) == 2 and first.text[-1].isalpha()):
        return False
    text = " ".join([fragment.text for fragment in line])
    number = SECTION_NUMBER.match(text) or NAMED_NUMBER.match(text)
    return number is not None and text[number.end()].isupper() and text.count(" ") < MAX_HEADING_WORDS


def _is_statement(lines: list[TextLine]) -> bool:
    return sum(len(line) > 1 and is_figure(line[-1].text) for line in lines) > MAX_FIGURE_SHARE * len(lines)
