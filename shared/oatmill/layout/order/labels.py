"""Keep each label with its value, where labels stand in a row or one of them has several lines."""

from bisect import bisect
from collections.abc import Iterator

from oatmill.layout.lexicon import POSTAL_LINE
from oatmill.layout.order.whitespace import Strip
from oatmill.layout.passage import FlowItem
from oatmill.layout.text.fragments import Fragment, rows_of

MAX_LABEL_WORDS = 5
# A value begins within this of its label, or else anywhere clear of the block before it.
MAX_SHIFT_EM = 1.0
# The lines of a block lie closer than this, and closer than its first line to the label by this much more.
MAX_SPACE_EM, MAX_EXTRA_SPACE_EM = 1.2, 0.5
# After no more white than this, the postal lines of addresses come within this many rows.
MAX_BLANK_LINES_EM, ADDRESS_ROWS = 2.6, 2
# More columns, or longer ones, are a table's.
MAX_BLOCKS, MAX_BLOCK_LINES = 4, 10
# The lines of one label or one value are as close as a paragraph's.
MAX_WRAP_SPACE_EM = 0.45
MAX_LABEL_LINES = 4
MIN_GAP_EM = 1.0

# The rows that it takes, and their fragments in the order of reading.
_Found = tuple[int, list[list[Fragment]]]


def around_labels(items: list[FlowItem], strips: list[Strip]) -> list[list[FlowItem]]:
    """Cut a flow that no gutter parts where it has such labels, and return it whole if it has none."""
    if all(len(strip.clumps) == 1 for strip in strips):
        return [items]
    rows = rows_of([item for item in items if isinstance(item, Fragment)])
    insets = sorted([item for item in items if not isinstance(item, Fragment)], key=lambda inset: -inset.top)
    flows: list[list[FlowItem]] = [[]]
    at = 0
    while at < len(rows):
        while insets and insets[-1].top <= rows[at][0].top:
            flows[-1].append(insets.pop())
        found = len(rows[at]) > 1 and (_under_labels(rows, at) or _beside_label(rows, at))
        if found:
            flows += [*(list[FlowItem](block) for block in found[1]), []]
        else:
            flows[-1] += rows[at]
        at += found[0] if found else 1
    flows[-1] += insets
    return list(filter(None, flows)) if len(flows) > 1 else [items]


def _under_labels(rows: list[list[Fragment]], start: int) -> _Found | None:
    """Find a row of labels such as "Bill to:" and "Ship to:", each above its own lines."""
    labels = rows[start]
    if len(labels) > MAX_BLOCKS or not all(map(_is_label, labels)):
        return None
    blocks, count = [[label] for label in labels], 1
    edges = [label.left - MAX_SHIFT_EM * label.size for label in labels[1:]]
    for row in _close_rows(rows, start):
        places = _places(row, labels, edges)
        if places is None or (count == 1 and _has_labels(row, labels)):
            break
        for place, fragment in zip(places, row, strict=True):
            blocks[place].append(fragment)
        count += 1
    if count > MAX_BLOCK_LINES or sum(len(block) > 1 for block in blocks) < 2:
        return None
    return count, blocks


def _is_label(fragment: Fragment) -> bool:
    text = fragment.text
    is_bold_name = fragment.bold and len(text) > 2 and not any(map(str.isdigit, text))
    return len(fragment.words) <= MAX_LABEL_WORDS and (text[-1] in ":：" or is_bold_name)


def _has_labels(row: list[Fragment], labels: list[Fragment]) -> bool:
    """Tell whether the first row under labels is only another like them, as on a blank form."""
    return any(f.text[-1] in ":：" for f in row) or (row[0].bold and labels[-1].text[-1] not in ":：")


def _close_rows(rows: list[list[Fragment]], start: int) -> Iterator[list[Fragment]]:
    most = MAX_SPACE_EM
    for at in range(start + 1, min(start + MAX_BLOCK_LINES + 1, len(rows))):
        space = (rows[at][0].top - rows[at - 1][0].bottom) / rows[at][0].size
        if space > most and not (space < MAX_BLANK_LINES_EM and _are_addresses(rows[at : at + ADDRESS_ROWS])):
            return
        most = min(most, space + MAX_EXTRA_SPACE_EM)
        yield rows[at]


def _are_addresses(rows: list[list[Fragment]]) -> bool:
    """Tell whether streets or towns stand side by side, which a blank line may part from their names."""
    return len(rows[0]) > 1 and any(
        len(row) == len(rows[0]) and all(POSTAL_LINE.search(fragment.text) for fragment in row)
        for row in rows
    )


def _places(row: list[Fragment], labels: list[Fragment], edges: list[float]) -> list[int] | None:
    """Return the label that each fragment belongs under, or None if one runs across several."""
    if len(row) == len(labels) and abs(row[0].left - labels[0].left) <= MAX_SHIFT_EM * row[0].size:
        # Blocks that were lined up with spaces waver.
        return list(range(len(row)))
    places = []
    for fragment in row:
        place = bisect(edges, fragment.left)
        is_flush = abs(fragment.left - labels[place].left) <= MAX_SHIFT_EM * fragment.size
        if place < len(edges) and fragment.right > labels[place + 1].left:
            if is_flush or len(row) > 1:
                return None
            place += 1
        places.append(place)
    return places


def _beside_label(rows: list[list[Fragment]], start: int) -> _Found | None:
    """Find a label that wraps, with a value that begins beside its first line."""
    label, value = rows[start][:1], rows[start][1:]
    if label[0].text[0].islower() and value[0].text[0] not in ":：":
        return None
    edge = value[0].left - MIN_GAP_EM * label[0].size / 2
    count = 1
    for row in rows[start + 1 : start + MAX_LABEL_LINES]:
        last, line = label[-1], row[0]
        if not (
            line.text[0].islower()
            and max(len(last.words), len(line.words)) <= MAX_LABEL_WORDS
            and last.text[-1] not in ".:"
            and line.style is last.style
            and abs(line.left - last.left) <= MAX_SHIFT_EM * line.size
            and line.top - last.bottom <= MAX_WRAP_SPACE_EM * line.size
            and line.right < edge
            and all(other.left > edge for other in row[1:])
        ):
            break
        label.append(line)
        value += row[1:]
        count += 1
    if count == 1 or value[0].left - label[0].right < MIN_GAP_EM * label[0].size:
        return None
    while start + count < len(rows):
        row = rows[start + count]
        if row[0].left < edge or row[0].top - value[-1].bottom > MAX_WRAP_SPACE_EM * row[0].size:
            break
        value += row
        count += 1
    return count, [label, value]
