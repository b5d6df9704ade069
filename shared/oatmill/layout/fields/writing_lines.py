"""Tell which line of a form each phrase is written on, and which line each label asks to have filled in."""

from oatmill.layout.fields.blanks import MAX_LIFT_EM, blank_under
from oatmill.layout.fields.neighbours import Neighbours
from oatmill.layout.fields.phrases import MIN_SENTENCE_WORDS, Phrase
from oatmill.layout.tables.rulings import Rulings, between
from oatmill.layout.tables.shading import Ruling

# Blanks may begin in one column, well after their shorter labels.
MAX_REACH_EM = 16.0
# A typist who misses the line writes no higher over it.
MAX_MISS_EM = 1.3
# A line that comes this near an upright ruling is the side of a box.
MAX_CORNER_GAP_PT = 2.5


def mark_writing_lines(page: Neighbours) -> None:
    for phrase in page.phrases:
        if not (phrase.has_colon or phrase.is_box):
            phrase.written_on = _if_open(_line_under(phrase, page), page.rulings)
    for phrase in page.phrases:
        if phrase.words and not (phrase.is_figure or phrase.entered):
            phrase.asks_for = _if_open(_line_after(phrase, page), page.rulings)
    empty = {phrase.asks_for for phrase in page.phrases} - {phrase.written_on for phrase in page.phrases}
    for phrase in page.phrases:
        if not (phrase.written_on or phrase.asks_for or phrase.has_colon or phrase.is_box):
            blank = blank_under(phrase.lines[0].words, page.rulings, MAX_MISS_EM)
            phrase.written_on = blank if blank in empty and phrase.is_figure else None


def _line_under(phrase: Phrase, page: Neighbours) -> Ruling | None:
    """A sentence may fill its line from end to end. Under less, such a line is an underline."""
    if blank := blank_under(phrase.lines[0].words, page.rulings):
        return blank
    line = page.line_under(phrase) if phrase.words >= MIN_SENTENCE_WORDS else None
    return line if line and line[1] <= phrase.left + phrase.size else None


def _line_after(label: Phrase, page: Neighbours) -> Ruling | None:
    """Return the nearest line that begins after the label, at its baseline, with no text between them."""
    em, after = label.size, page.after(label)
    limit = min(label.right + MAX_REACH_EM * em, after.left + em / 2 if after else float("inf"))
    level = between(page.rulings.horizontal, label.bottom - em / 2, label.bottom + MAX_LIFT_EM * em)
    found = [line for line in level if max(label.right - em, label.left + em / 2) <= line[1] <= limit]
    return min(found, key=lambda line: abs(line[0] - label.bottom) + line[1], default=None)


def _if_open(line: Ruling | None, rulings: Rulings) -> Ruling | None:
    """Return the line unless an upright ruling meets it before its end."""
    if not line:
        return None
    y, left, right = line
    walls = between(rulings.vertical, left - MAX_CORNER_GAP_PT, right - MAX_CORNER_GAP_PT)
    is_side = any(top - MAX_CORNER_GAP_PT <= y <= bottom + MAX_CORNER_GAP_PT for _, top, bottom in walls)
    return None if is_side else line
