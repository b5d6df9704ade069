"""Pair the small label in the corner of a ruled box with all the larger print in that box."""

from oatmill.geometry import Rect
from oatmill.layout.fields.evidence.wording import MIN_LARGER_RATIO, can_be_key
from oatmill.layout.fields.kinds import STRONG_FIGURE
from oatmill.layout.fields.neighbours import Neighbours
from oatmill.layout.fields.pair import DECISIVE, FAIR, Pair, Place
from oatmill.layout.fields.phrases import Phrase, phrase_of
from oatmill.layout.tables.rulings import between
from oatmill.layout.text.fragments import joined, rows_of

# A label in a corner is no further from the top and the side of its box.
MAX_TOP_GAP_EM, MAX_SIDE_GAP_EM = 1.0, 3.0
# A higher frame holds a part of the page, and not one answer.
MAX_HEIGHT_EM = 16.0
# One such box may be a title block. A form has several.
MIN_FRAMES = 3


def pairs_in_frames(page: Neighbours, taken: set[Phrase]) -> list[Pair]:
    """Also add the phrases that the pairs use to `taken`."""
    answers = {
        label: answer
        for label in page.phrases
        if label not in taken and (answer := _answer_to(label, page)) and taken.isdisjoint(answer)
    }
    pairs = []
    for label, answer in answers.items() if len(answers) >= MIN_FRAMES else ():
        if taken.isdisjoint((label, *answer)):
            taken.update((label, *answer))
            lines = [joined(row) for row in rows_of([line for phrase in answer for line in phrase.lines])]
            pairs.append(Pair(label, phrase_of(lines), DECISIVE + FAIR, Place.BELOW))
    return pairs


def _answer_to(label: Phrase, page: Neighbours) -> list[Phrase]:
    frame = _frame_from(label, page) if can_be_key(label) and not STRONG_FIGURE.search(label.text) else None
    rest = [phrase for phrase in page.inside(frame) if phrase is not label] if frame else []
    are_answers = (
        phrase.size > MIN_LARGER_RATIO * label.size and not (phrase.has_colon or phrase.is_box)
        for phrase in rest
    )
    return rest if all(are_answers) else []


def _frame_from(label: Phrase, page: Neighbours) -> Rect | None:
    """Return the box in whose top left corner the label is. One of its sides may be open."""
    em, x, y = label.size, label.left + label.size, (label.top + label.bottom) / 2
    over, under = (
        [line for line in between(page.rulings.horizontal, low, high) if line[1] <= x <= line[2]]
        for low, high in ((label.top - MAX_TOP_GAP_EM * em, y), (y, y + MAX_HEIGHT_EM * em))
    )
    if not (over and under):
        return None
    (top, start, end), (bottom, _, _) = over[-1], under[0]
    walls = [at for at, low, high in between(page.rulings.vertical, start - em, end + em) if low < y < high]
    left = max((at for at in walls if at < x), default=start)
    right = min((at for at in walls if at > x), default=end)
    return (left, top, right, bottom) if walls and label.left - left <= MAX_SIDE_GAP_EM * em else None
