"""Give each check box its label: the phrase beside it, or in a grid its row's and its column's."""

from oatmill.layout.fields.joining import is_next_line
from oatmill.layout.fields.neighbours import Neighbours
from oatmill.layout.fields.pair import DECISIVE, FAIR, STRONG, WEAK, Pair, Place
from oatmill.layout.fields.phrases import Phrase, phrase_of
from oatmill.layout.text.fragments import fragment_of

# A tab after a box is half an inch at most.
MAX_LABEL_GAP_EM = 3.5
# With text on both sides of every box, the labels are on the left only if they are this much nearer.
MAX_LEFT_GAP_RATIO = 0.6
# An answer such as "Yes" that follows its question on one line has no more words, and the question more.
MAX_ANSWER_WORDS, MIN_QUESTION_WORDS = 2, 3
# A longer figure beside a box is a value in the same row, and no option.
MAX_OPTION_DIGITS = 9
# A header is sought so many rows above a box, and is no wider than this.
MAX_GRID_ROWS, MAX_HEADER_EM = 40, 8.0
# A label of fewer words does not wrap, and its lines have no more space between them.
MIN_WRAPPED_WORDS, MAX_LINE_SPACE_EM = 4, 0.4
_FAR = float("inf")


def label_boxes(page: Neighbours, taken: set[Phrase]) -> list[Pair]:
    """Return a pair for each box that has a label, and add the phrases that it uses to `taken`."""
    pairs = []
    for box in sorted((phrase for phrase in page.phrases if phrase.is_box), key=lambda box: box.left):
        if box not in taken:
            row = _row_from(box, page, taken)
            taken.update(row)
            pairs += _label_row(row, page, taken)
    return pairs


def _row_from(box: Phrase, page: Neighbours, taken: set[Phrase]) -> list[Phrase]:
    """Return the boxes that follow each other on a line, with at most one phrase between each two."""
    row = [box]
    while after := page.after(row[-1]):
        other = after if after.is_box else page.after(after, 0)
        if not other or not other.is_box or other in taken or other in row:
            break
        row.append(other)
    return row


def _label_row(row: list[Phrase], page: Neighbours, taken: set[Phrase]) -> list[Pair]:
    lefts = [_gap(page.before(box), box, page) for box in row]
    rights = [_gap(page.after(box), box, page) for box in row]
    near_left, near_right = (sum(gap <= MAX_LABEL_GAP_EM for gap in gaps) for gaps in (lefts, rights))
    first = page.before(row[0])
    is_question = bool(first and first.text[-1] in ":?")
    if near_left == near_right == len(row):
        are_left = not is_question and sum(lefts) < MAX_LEFT_GAP_RATIO * sum(rights)
    else:
        is_closed = len(row) > 1 and _FAR not in lefts and rights[-1] == _FAR and not is_question
        are_left = near_left > near_right or is_closed
    pairs = []
    for box, left, right in zip(row, lefts, rights, strict=True):
        is_left = left < _FAR if are_left else left <= MAX_LABEL_GAP_EM < right
        label = page.before(box) if is_left else page.after(box) if right <= MAX_LABEL_GAP_EM else None
        if label and label not in taken:
            taken.add(label)
            whole = _answer(label) if is_left else _with_last_line(label, page, taken)
            is_doubtful = (
                max(left, right) <= MAX_LABEL_GAP_EM and is_left != (left < right)
            ) + label.is_figure
            pairs.append(Pair(whole, box, DECISIVE + FAIR - STRONG * is_doubtful, Place.BESIDE))
        elif pair := _from_afar(box, row, page):
            pairs.append(pair)
    return pairs


def _gap(text: Phrase | None, box: Phrase, page: Neighbours) -> float:
    """Return how far a possible label is from a box, in ems."""
    if not text or text.is_box or (text.is_figure and (text.entered or len(text.text) > MAX_OPTION_DIGITS)):
        return _FAR
    line = min(text.lines, key=lambda line: abs(line.top - box.top))
    start, end = (line.right, box.left) if line.left < box.left else (box.right, line.left)
    # The box's own sides may be among the rulings.
    if page.walls_between(start + 2, end - 2, box):
        return _FAR
    return max(end - start, 0.0) / text.size


def _answer(label: Phrase) -> Phrase:
    """Cut an answer from the question that runs up to it, as in "Is it paid? Yes"."""
    words = label.lines[-1].words
    for at in range(len(words) - 1, max(len(words) - 1 - MAX_ANSWER_WORDS, 0), -1):
        if label.words > MIN_QUESTION_WORDS and words[at - 1].text[-1] in ".?)" and words[at].text.istitle():
            return phrase_of([fragment_of(words[at:])])
    return label


def _with_last_line(label: Phrase, page: Neighbours, taken: set[Phrase]) -> Phrase:
    lower = page.below(label)
    if (
        not lower
        or lower in taken
        or lower.look != label.look
        or lower.has_colon
        or label.words < MIN_WRAPPED_WORDS
    ):
        return label
    beside = [one for one in (page.before(lower), page.after(lower)) if one]
    if any(one.is_box and _gap(lower, one, page) <= MAX_LABEL_GAP_EM for one in beside):
        return label
    if abs(lower.left - label.left) > label.size / 2 or lower.right > label.right or label.text[-1] in ".:":
        return label
    if not is_next_line(label, lower, page, MAX_LINE_SPACE_EM):
        return label
    taken.add(lower)
    return phrase_of(label.lines + lower.lines)


def _from_afar(box: Phrase, row: list[Phrase], page: Neighbours) -> Pair | None:
    """Name a box by the text that begins its row, and if it stands in a grid by its column's header too."""
    before = page.before(box)
    question = before if before and not before.is_box else page.before(row[0])
    question = question if question and question.words and not question.entered else None
    header: Phrase | None = box
    for _ in range(MAX_GRID_ROWS):
        is_passed = header and (header.is_box or header.text.islower())
        header = page.above(header) if header and is_passed else header
    is_header = (
        header
        and header.words
        and header.right - header.left < MAX_HEADER_EM * header.size
        and not header.entered
    )
    if header and is_header and (_is_in_grid(box, page) or not question):
        key = phrase_of([*(question.lines if question else []), *header.lines])
        return Pair(key, box, FAIR if question else WEAK / 2, Place.BESIDE)
    return (
        Pair(question, box, FAIR + FAIR * question.has_leader, Place.BESIDE)
        if question and question is before
        else None
    )


def _is_in_grid(box: Phrase, page: Neighbours) -> bool:
    return any(other and other.is_box for other in (page.before(box), page.after(box)))
