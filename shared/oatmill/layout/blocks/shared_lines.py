"""Part a title from the date, the note or the other title that shares its line."""

from itertools import pairwise

from oatmill.layout.blocks.lookalikes import reads_like_title, title_start
from oatmill.layout.passage import Passage, passage_of
from oatmill.layout.text.fragments import Fragment, fragment_of

# A title is this many times the size of a remark beside it.
MIN_SIZE_RATIO = 1.1
# Two titles of one size, such as a firm's name and "Invoice", lie this far apart.
MIN_TITLES_GAP_EM = 6.0
MAX_PARTS = 3
# More than a page number has.
MIN_CODE_DIGITS = 5


def split_off_titles(passages: list[Passage], least_size: float, gap_em: float) -> list[Passage]:
    """Split each lone line that has a title of at least `least_size` at its gaps of over `gap_em`."""
    result = []
    for passage in passages:
        lines = passage.lines
        is_lone = len(lines) == 1 and lines[0].gap and passage.kind == "paragraph" and not passage.is_inset
        # A part has the size of one of its words.
        if is_lone and max([word.style.size for word in lines[0].words]) >= least_size:
            parts = _parts(lines[0], gap_em)
            is_numbered = title_start(passage.text) == len(parts[0].text) + 1
            if 1 < len(parts) <= MAX_PARTS and not is_numbered and _has_title(parts, least_size):
                result += _as_passages(parts, passage)
                continue
        result.append(passage)
    return result


def _parts(line: Fragment, gap_em: float) -> list[Fragment]:
    groups = [[line.words[0]]]
    for last, word in pairwise(line.words):
        if word.left - last.right > gap_em * min(last.style.size, word.style.size):
            groups.append([])
        groups[-1].append(word)
    return list(map(fragment_of, groups))


def _has_title(parts: list[Fragment], least_size: float) -> bool:
    title, other, *_ = sorted(parts, key=lambda part: -part.size)
    if title.size < least_size or title.text[-1] == ":" or not reads_like_title(title.text):
        return False
    # What follows a total, or an entry of the contents, is a bare figure.
    for last, part in pairwise(parts):
        if last is title and not (any(map(str.isalpha, part.text)) or _is_code_beside(part, title)):
            return False
    if title.size >= MIN_SIZE_RATIO * other.size:
        return True
    is_far = max(title.left - other.right, other.left - title.right) >= MIN_TITLES_GAP_EM * title.size
    return (
        is_far
        and title.style != other.style
        and other.size >= MIN_SIZE_RATIO * least_size
        and reads_like_title(other.text)
    )


def _is_code_beside(part: Fragment, title: Fragment) -> bool:
    return len(part.text) >= MIN_CODE_DIGITS and part.text.isdecimal() and part.style != title.style


def _as_passages(parts: list[Fragment], whole: Passage) -> list[Passage]:
    passages = [passage_of([part]) for part in parts]
    largest = max(passage.size for passage in passages)
    for passage in passages:
        passage.column, passage.is_beside_title = whole.column, passage.size * MIN_SIZE_RATIO <= largest
    passages[0].space_above, passages[-1].space_below = whole.space_above, whole.space_below
    return passages
