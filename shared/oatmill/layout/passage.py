"""A passage is what layout works on between fragments and elements."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from oatmill.geometry import Matrix, Rect
from oatmill.layout.lexicon import MIN_PROSE_LINE_LETTERS
from oatmill.layout.tables import Table
from oatmill.layout.text.fragments import Fragment
from oatmill.model import Area, Kind, Style

# Footnotes or a table may outweigh the body, so the largest size with this much of the text is the body's.
MIN_BODY_SHARE = 0.25
MIN_BODY_LETTERS = 250
# Labels and cells are short, and say less of the body than lines of prose do.
SHORT_LINE_WEIGHT = 0.3
# Smaller type is small print, unless it fills a good part of the page.
MIN_BODY_PT, MIN_SMALL_BODY_LETTERS = 9.0, 1200
# A few words in the page's largest type are its title, however little else there is.
MIN_DISPLAY_PT, MIN_LONE_DISPLAY_PT, MAX_DISPLAY_LETTERS = 13.0, 20.0, 120
# Bold and italic are the body's only if they outweigh the roman several times.
EMPHASIS_WEIGHT = 0.25


class Passage(Struct, gc=False, eq=False):
    """Lines that are read together, or a table or figure that stands among them."""

    kind: Kind
    lines: list[Fragment]
    left: float
    top: float
    right: float
    bottom: float
    is_inset: bool = False  # a table, a figure or turned text: no part of the running text
    table: Table | None = None
    picture: Area | None = None  # one that OCR read
    to_per_mille: Matrix | None = None  # for turned text, whose lines have coordinates of their own
    level: int = 0
    space_above: float = float("inf")  # in points, to the next line of its column
    space_below: float = float("inf")
    column: tuple[float, float] = (0.0, 0.0)  # its left and right edges
    is_underlined: bool = False
    is_beside_title: bool = False  # it shares its line with one in larger type
    is_banded: bool = False  # it is in capitals, and lies alone on a shaded band
    continues: bool = False  # the paragraph before it, from another column

    @property
    def rect(self) -> Rect:
        return (self.left, self.top, self.right, self.bottom)

    @property
    def size(self) -> float:
        """Return the size of its type. Small capitals are measured by the full ones among them."""
        line = self.lines[-1]
        return max([word.style.size for word in line.words]) if line.text.isupper() else line.size

    @property
    def text(self) -> str:
        lines = self.lines
        return lines[0].text if len(lines) == 1 else " ".join([line.text for line in lines])


FlowItem = Fragment | Passage


def passage_of(lines: list[Fragment], kind: Kind = "paragraph") -> Passage:
    """`lines` are one or more, from the top."""
    if len(lines) == 1:
        line = lines[0]
        return Passage(kind, lines, line.left, line.top, line.right, line.bottom)
    left, right = min([line.left for line in lines]), max([line.right for line in lines])
    return Passage(kind, lines, left, lines[0].top, right, lines[-1].bottom)


def body_style(fragments: Sequence[Fragment]) -> Style:
    """Return the style in which the running text is set."""
    by_style: defaultdict[Style, float] = defaultdict(float)
    for fragment in fragments:
        letters = len(fragment.text)
        by_style[fragment.style] += (
            letters if letters >= MIN_PROSE_LINE_LETTERS else SHORT_LINE_WEIGHT * letters
        )
    by_size: defaultdict[float, float] = defaultdict(float)
    for style, weight in by_style.items():
        by_size[style.size] += weight
    if not by_size:
        return Style(MIN_BODY_PT)
    largest = max(by_size)
    if largest >= MIN_DISPLAY_PT and by_size[largest] < MAX_DISPLAY_LETTERS:
        del by_size[largest]
        if not by_size:
            return Style(MIN_BODY_PT) if largest >= MIN_LONE_DISPLAY_PT else fragments[0].style
    enough = max(MIN_BODY_SHARE * sum(by_size.values()), MIN_BODY_LETTERS)
    common = [size for size, weight in by_size.items() if weight >= enough]
    size = max(common) if common else max(by_size, key=by_size.__getitem__)
    body = max(
        (style for style in by_style if style.size == size),
        key=lambda style: by_style[style] * (EMPHASIS_WEIGHT if style.bold or style.italic else 1),
    )
    if size < MIN_BODY_PT and by_size[size] < MIN_SMALL_BODY_LETTERS:
        return replace(body, size=MIN_BODY_PT)
    return body
