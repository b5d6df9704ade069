"""Put each check box before its label, on its label's line."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from operator import attrgetter

from msgspec.structs import replace

from oatmill.geometry import Rect
from oatmill.layout.text.fragments import MAX_GAP_EM, Fragment, rows_of, words_to_fragments
from oatmill.layout.text.markers import MAX_MARKER_GAP_EM
from oatmill.model import Word
from oatmill.model.marks import BOXES, HOLLOW_BULLETS, TICKED, UNTICKED
from oatmill.model.sheet import RIGHT_TO_LEFT

SPACE_EM = 0.3
# With text on both sides of every box, the labels are on the left only if they are this much nearer.
MAX_LEFT_GAP_RATIO = 0.6
# Where the other labels are one word each, a first with more than this begins with their question.
MAX_ANSWER_WORDS = 2
# A shorter word before a gap is an item's number, and no cell.
MIN_CELL_LETTERS = 4
# A label that wraps has no more lines than this, and no more space between them.
MAX_LABEL_LINES, MAX_LINE_SPACE_EM = 6, 0.6

_BOX = re.compile(f"[{''.join(BOXES)}]")
_BOX_OR_HOLLOW = re.compile(f"[{''.join(BOXES)}{HOLLOW_BULLETS}]")
_FAR = float("inf")
_left, _text = attrgetter("left"), attrgetter("text")


def has_check_boxes(fragments: Sequence[Fragment]) -> bool:
    text = "".join(map(_text, fragments))
    return not text.isascii() and any(box in text for box in BOXES)


def with_boxes_parted(words: Sequence[Word]) -> list[Word]:
    """Return the words with each box, whatever its sign, as the word `TICKED` or `UNTICKED`."""
    is_ticked = any(BOXES.get(letter) == TICKED for word in words for letter in word.text)
    return [part for word in words for part in _parted(word, _BOX_OR_HOLLOW if is_ticked else _BOX)]


def with_boxes_before_labels(words: Sequence[Word], rulings: Sequence[Rect]) -> list[Word]:
    """Return upright words in the order given, but with each box as a word that begins its label."""
    words = with_boxes_parted(words)
    walls = [ruling for ruling in rulings if ruling[3] - ruling[1] > ruling[2] - ruling[0]]
    before: dict[int, Word] = {}
    rows = rows_of(words_to_fragments(words))
    for at, row in enumerate(rows):
        line = sorted([word for fragment in row for word in fragment.words], key=_left)
        if any(map(_is_box, line)) and not any(RIGHT_TO_LEFT.search(fragment.text) for fragment in row):
            for box, label in [pair for cell in _cells(line, walls) for pair in _pairs(cell)]:
                is_moved = label.left < box.left and any(fragment.words[0] is label for fragment in row)
                start = _start_above(label, rows[max(at - MAX_LABEL_LINES, 0) : at]) if is_moved else label
                if id(start) not in before:
                    _set_before(box, start)
                    before[id(start)] = box
    moved = set(map(id, before.values()))
    return [one for w in words if id(w) not in moved for one in (before.get(id(w)), w) if one]


def _is_box(word: Word) -> bool:
    return word.text in (TICKED, UNTICKED)


def _parted(word: Word, boxes: re.Pattern[str]) -> Iterator[Word]:
    """Yield a word's boxes and the text between them. Each box is a copy, which may be moved."""
    if not boxes.search(word.text):
        yield word
        return
    cuts = sorted({0, len(word.text), *(edge for box in boxes.finditer(word.text) for edge in box.span())})
    step = (word.right - word.left) / len(word.text)
    for start, end in pairwise(cuts):
        text = word.text[start:end]
        if text := BOXES.get(text, UNTICKED) if boxes.match(text) else text.strip("\ufe0e\ufe0f"):
            struck = word.struck >> start & (1 << len(text)) - 1
            yield replace(
                word, text=text, left=word.left + start * step, right=word.left + end * step, struck=struck
            )


def _cells(line: list[Word], walls: Sequence[Rect]) -> Iterator[list[Word]]:
    """Part a line at upright rulings: a box that has a table's cell to itself stays there."""
    y = (line[0].top + line[0].bottom) / 2
    xs = [(left + right) / 2 for left, top, right, bottom in walls if top < y < bottom]
    for _, cell in groupby(line, lambda word: sum([x < (word.left + word.right) / 2 for x in xs])):
        yield list(cell)


def _pairs(line: list[Word]) -> Iterator[tuple[Word, Word]]:
    """Yield each box of a line that has a label, and the first word of that label."""
    places = [at for at, word in enumerate(line) if _is_box(word)]
    if not places:
        return
    # The text before the first box, between the boxes, and after the last.
    texts = [line[start + 1 : end] for start, end in pairwise([-1, *places, len(line)])]
    boxes = [line[at] for at in places]
    lefts = [_gap(text[-1], box, text[-1]) if text else _FAR for box, text in zip(boxes, texts, strict=False)]
    rights = [
        _gap(box, text[0], text[0]) if text else _FAR for box, text in zip(boxes, texts[1:], strict=True)
    ]
    if not _follow_labels(texts, lefts, rights):
        for box, text, gap in zip(boxes, texts[1:], rights, strict=True):
            if gap <= MAX_MARKER_GAP_EM:
                yield box, text[0]
        return
    for box, label in zip(boxes, _labels(texts[:-1], lefts), strict=True):
        if label:
            yield box, label[0]


def _gap(left: Word, right: Word, text: Word) -> float:
    """In ems of the text."""
    return max(right.left - left.right, 0.0) / text.style.size


def _follow_labels(texts: list[list[Word]], lefts: list[float], rights: list[float]) -> bool:
    """Tell whether a line's boxes are printed after their labels. Boxes with none between are a table's."""
    if _FAR in lefts:
        return False
    if rights[-1] > MAX_MARKER_GAP_EM:
        return True
    return (
        sum(lefts) < MAX_LEFT_GAP_RATIO * sum(rights)
        and texts[0][-1].text[-1] not in ":?"
        and rights[-1] > MAX_GAP_EM
    )


def _labels(texts: list[list[Word]], gaps: list[float]) -> list[list[Word]]:
    """Return the words that each box answers, out of the text that stands before it."""
    labels = []
    for text, gap in zip(texts, gaps, strict=True):
        # A leader's dots, and an arrow, go with the words before them.
        pairs = [(at, a, b) for at, (a, b) in enumerate(pairwise(text), 1) if any(map(str.isalnum, b.text))]
        cells = [(at, a) for at, a, b in pairs if _gap(a, b, b) > MAX_GAP_EM]
        is_row = gap > MAX_MARKER_GAP_EM and any(len(word.text) >= MIN_CELL_LETTERS for _, word in cells)
        # The options follow their question, or the sentence that they answer.
        asked = [
            at for at, a, _ in pairs if a.text[-1] in ":?" or (a.text[-1] == "." and at == len(text) - 1)
        ]
        labels.append([] if is_row else text[max([0, *asked, *[at for at, _ in cells]]) :])
    if max(map(len, labels[1:]), default=0) == 1 and len(labels[0]) > MAX_ANSWER_WORDS:
        labels[0] = labels[0][-1:]
    return labels


def _start_above(label: Word, rows: list[list[Fragment]]) -> Word:
    """Return the word that begins a label whose last line begins with `label`. `rows` lie above that."""
    for row in reversed(rows):
        em = label.style.size
        over = [f for f in row if f.left < label.right + em and label.left < f.right]
        if not label.text[0].islower() or (over and label.top - over[0].bottom > MAX_LINE_SPACE_EM * em):
            break
        if over and any(map(_is_box, over[0].words)):
            break
        label = over[0].words[0] if over else label
    return label


def _set_before(box: Word, label: Word) -> None:
    box.right = label.left - SPACE_EM * label.style.size
    box.left = min(box.left, box.right)
    box.top, box.bottom, box.style = label.top, label.bottom, label.style
