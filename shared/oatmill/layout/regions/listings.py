"""Find listings: monospaced lines that are set apart from proportional text."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from oatmill.geometry import Rect
from oatmill.layout.lexicon import CODE_COMMENT, CODE_SIGN, LONE_ADDRESS, MIN_PROSE_LINE_LETTERS
from oatmill.layout.passage import Passage, passage_of
from oatmill.layout.text.fragments import Fragment, fragment_of, is_level, joined, rows_of
from oatmill.layout.text.monospace import monospaced_styles
from oatmill.model import Sheet, Style

# From one line to the next, with two blank ones between.
MAX_STEP_EM = 4.4
# A line starts within this of the lines above it, however deep its indent.
MAX_INDENT_EM = 12.0
MAX_SIZE_DRIFT = 0.12
# With more of its letters monospaced, a page is typewritten but for its letterhead, unless it reads as code.
MAX_MONOSPACED_SHARE = 0.7
MIN_SIGNED_SHARE = 0.3
# Typed sentences have this many words to a line, nearly all of letters.
MIN_SENTENCE_WORDS, MIN_PLAIN_SHARE = 5, 0.8
# A line with less space than this above it goes on with that line's sentence.
MIN_SPACE_EM = 0.45
# One line alone is a listing only this near the sentence that introduces it.
MAX_LEAD_IN_EM = 3.0
MIN_LEAD_IN_WORDS = 3
# More than one space of any typewriter.
MIN_ALIGNING_GAP_EM = 1.0
# Each is compared with the rest of the page, so a limit keeps the work linear.
MAX_LISTINGS = 100


def split_off_listings(
    fragments: list[Fragment], sheet: Sheet
) -> tuple[list[Passage], list[Passage], list[Fragment]]:
    """Return the listings, the numbers of their lines, and the fragments that are in neither."""
    styles = monospaced_styles(fragments)
    if not styles:
        return [], [], fragments
    # Type in which no letter is set is that of line numbers.
    styles &= {word.style for f in fragments for word in f.words if not word.text.isdecimal()}
    parts = {fragment: _without_number(fragment, styles) for fragment in fragments}
    pieces = [piece for some in parts.values() for piece in some]
    typed = {piece for piece in pieces if _is_typed(piece, styles)}
    if not typed or not any(any(map(str.isalpha, piece.text)) for piece in pieces if piece not in typed):
        return [], [], fragments
    page = _Page(pieces, typed, styles, sheet.rulings)
    listings, numbers, taken = [], [], set[Fragment]()
    for block in page.blocks()[:MAX_LISTINGS]:
        rows, counters = page.with_margins(block)
        lines, own = list(map(joined, rows)), {*counters, *(piece for row in rows for piece in row)}
        if taken.isdisjoint(own) and page.is_listing(lines, own):
            listings.append(passage_of(lines, "code"))
            listings[-1].is_inset = True
            numbers += [passage_of(counters, "line_number")] if counters else []
            taken |= own
    rest = [
        [whole] if taken.isdisjoint(some) else [p for p in some if p not in taken]
        for whole, some in parts.items()
    ]
    return listings, numbers, [fragment for some in rest for fragment in some]


def _without_number(fragment: Fragment, styles: set[Style]) -> list[Fragment]:
    """Part a monospaced line from a number in other type that stands close before it."""
    first, *rest = fragment.words
    if rest and first.text.isdecimal() and first.style not in styles and rest[0].style in styles:
        return [fragment_of([first]), fragment_of(rest)]
    return [fragment]


def _is_typed(fragment: Fragment, styles: set[Style]) -> bool:
    """Tell whether it is monospaced, but for signs from other fonts and a comment."""
    is_typed = False
    for at, word in enumerate(fragment.words):
        if word.style in styles:
            is_typed = True
        elif any(map(str.isalpha, word.text)):
            return is_typed and CODE_COMMENT.match(fragment.words[at - 1].text) is not None
        elif at == 0:
            # A bullet, or an item's number.
            return False
    return is_typed


def _counts_up(texts: list[str]) -> bool:
    is_numbers = len(texts) > 1 and all(text.isdecimal() and len(text) <= 4 for text in texts)
    return is_numbers and all(int(a) < int(b) for a, b in pairwise(texts))


class _Page:
    def __init__(
        self, fragments: list[Fragment], typed: set[Fragment], styles: set[Style], rulings: Sequence[Rect]
    ) -> None:
        self._rows, self._typed, self._styles = rows_of(fragments), typed, styles
        self._fragments = fragments
        self._walls = [ruling for ruling in rulings if ruling[3] - ruling[1] > ruling[2] - ruling[0]]
        prose = [
            [f for f in row if f not in typed and len(f.text) >= MIN_PROSE_LINE_LETTERS] for row in self._rows
        ]
        # Where a second column of prose begins. What lies across that is no neighbour.
        starts = [
            line.left
            for above, row in pairwise([[], *prose])
            for line in row
            if any(o.right < line.left for o in (*above, *row))
        ]
        self._columns = sorted(starts) if len(starts) > 1 else []
        share = sum([len(f.text) for f in typed]) / sum([len(f.text) for f in fragments])
        self._has_body = any(prose) and share <= MAX_MONOSPACED_SHARE

    def blocks(self) -> list[list[list[Fragment]]]:
        """Return the monospaced fragments that lie under each other with nothing between, row by row."""
        blocks: list[list[list[Fragment]]] = []
        growing: list[list[list[Fragment]]] = []
        for row in self._rows:
            growing = [
                block
                for block in growing
                if row[0].bottom - block[-1][0].bottom <= MAX_STEP_EM * block[-1][-1].size
            ]
            for line in self._lines(row):
                block = next((block for block in growing if self._continues(block, line)), None)
                if block is None:
                    blocks.append(block := [])
                    growing.append(block)
                block.append(line)
            prose = [f for f in row if f not in self._typed and not f.text.isdecimal()]
            growing = [block for block in growing if not any(_lies_under(f, block[-1]) for f in prose)]
        return blocks

    def _lines(self, row: list[Fragment]) -> list[list[Fragment]]:
        lines: list[list[Fragment]] = []
        for last, fragment in pairwise([None, *row]):
            if fragment in self._typed:
                if (
                    last is not None
                    and last in self._typed
                    and not self._are_parted(last.right, fragment.left)
                ):
                    lines[-1].append(fragment)
                else:
                    lines.append([fragment])
        return lines

    def _are_parted(self, right: float, left: float) -> bool:
        """Tell whether a column of prose begins between two places."""
        at = bisect_left(self._columns, right)
        return at < len(self._columns) and self._columns[at] <= left + 1

    def _continues(self, block: list[list[Fragment]], line: list[Fragment]) -> bool:
        last, size = block[-1], line[-1].size
        left = min(block[0][0].left, last[0].left)
        return (
            line[0].bottom > last[0].bottom + size / 2
            and abs(size - last[-1].size) <= MAX_SIZE_DRIFT * size
            and line[0].left <= last[-1].right + MAX_INDENT_EM * size
            and line[-1].right >= left - MAX_INDENT_EM * size
            and not self._are_parted(min(last[0].left, line[0].left) + size, max(last[0].left, line[0].left))
        )

    def with_margins(self, rows: list[list[Fragment]]) -> tuple[list[list[Fragment]], list[Fragment]]:
        """Return a block's rows with their comments in other type, and the numbers in its margin."""
        left, em = min([row[0].left for row in rows]), rows[0][-1].size
        level = self._level_with(rows[0][0].top, rows[-1][0].bottom)
        numbers = [f for f in level if f.text.isdecimal() and 0 <= left - f.right <= MAX_LEAD_IN_EM * em]
        comments = [f for f in level if CODE_COMMENT.match(f.text)]
        whole = [
            row
            + [f for f in comments if f.left > row[-1].right and is_level(*f.rect[1::2], *row[-1].rect[1::2])]
            for row in rows
        ]
        return whole, numbers if _counts_up([number.text for number in numbers]) else []

    def _level_with(self, top: float, bottom: float) -> list[Fragment]:
        return [f for f in self._fragments if top < (f.top + f.bottom) / 2 < bottom and f not in self._typed]

    def is_listing(self, lines: list[Fragment], own: set[Fragment]) -> bool:
        left, right = min([line.left for line in lines]), max([line.right for line in lines])
        top, bottom, em = lines[0].top, lines[-1].bottom, lines[0].size
        if all(LONE_ADDRESS.fullmatch(line.text) or not any(map(str.isalpha, line.text)) for line in lines):
            return False
        walls = [x for x, y0, _, y1 in self._walls if y0 < bottom - em / 2 and y1 > top + em / 2]
        if any(left + em < x < right - em for x in walls):
            return False
        is_signed = sum(
            [CODE_SIGN.search(line.text) is not None for line in lines]
        ) >= MIN_SIGNED_SHARE * len(lines)
        is_indented = any(line.left - left > em / 2 for line in lines[1:])
        beside = [
            f
            for f in self._level_with(top, bottom)
            if f not in own and not (self._are_parted(f.right, left) or self._are_parted(right, f.left))
        ]
        # What has text beside it is a table's column or a form's value, unless it has all the looks of code.
        if beside and not (
            is_signed and is_indented and len(lines) > 2 and not self._is_walled(beside, walls, left, right)
        ):
            return False
        above = self._above(left, right, top)
        if above and self._runs_into(above, lines):
            return False
        if len(lines) == 1 and not (above and _introduces(above, lines[0])):
            return False
        if _are_sentences(lines):
            return False
        is_aligned = any(
            b.left - a.right > MIN_ALIGNING_GAP_EM * em for line in lines for a, b in pairwise(line.words)
        )
        return is_signed or (
            self._has_body
            and (lines[0].text[0].islower() or (len(lines) > 1 and (is_indented or is_aligned)))
        )

    def _is_walled(self, beside: list[Fragment], walls: list[float], left: float, right: float) -> bool:
        """Tell whether a block and a neighbour lie in one grid: with a ruling between them and one beyond."""
        return any(
            sum([x < left for x in walls]) > 1 if f.right < left else sum([x > right for x in walls]) > 1
            for f in beside
        )

    def _above(self, left: float, right: float, top: float) -> Fragment | None:
        over = [
            f for f in self._fragments if f.bottom < top + f.size / 2 and f.left < right and left < f.right
        ]
        return max(over, key=lambda fragment: fragment.bottom, default=None)

    def _runs_into(self, above: Fragment, lines: list[Fragment]) -> bool:
        """Tell whether the lines are only inline code with which a sentence has wrapped."""
        first = lines[0]
        is_close = first.top - above.bottom < MIN_SPACE_EM * above.size
        if is_close and above.words[-1].style in self._styles:
            return True
        return (
            is_close
            and len(lines) == 1
            and above.text[-1] not in ":."
            and first.left - above.left <= above.size
        )


def _lies_under(fragment: Fragment, line: list[Fragment]) -> bool:
    reach = MAX_LEAD_IN_EM * fragment.size
    is_below = fragment.top > line[0].bottom - fragment.size / 2
    return is_below and fragment.left < line[-1].right and fragment.right > line[0].left - reach


def _introduces(above: Fragment, line: Fragment) -> bool:
    """Tell whether a line of prose leads to this one. A form's label is smaller than its value, or brief."""
    is_near = (
        line.top - above.bottom <= MAX_LEAD_IN_EM * above.size and line.left > above.left - 2 * above.size
    )
    is_prose = len(above.words) >= MIN_LEAD_IN_WORDS or above.text[0].islower() or line.text[0] in "$>#"
    return is_near and is_prose and above.size >= (1 - MAX_SIZE_DRIFT) * line.size


def _are_sentences(lines: list[Fragment]) -> bool:
    words = [word.text.strip(".,;:!?()\"'“”’") for line in lines for word in line.words]
    plain = sum([word.replace("-", "").replace("'", "").isalnum() for word in words])
    lower = sum(map(str.islower, words))
    is_wordy = len(words) >= MIN_SENTENCE_WORDS * len(lines) and plain >= MIN_PLAIN_SHARE * len(words)
    return (
        is_wordy
        and lines[0].text[0].isupper()
        and 2 * lower > len(words)
        and not lines[-1].text.endswith((";", "}"))
    )
