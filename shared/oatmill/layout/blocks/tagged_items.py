"""Find the items of a list that only the file's tags show, as when its bullets are pictures."""

from collections import Counter

from oatmill.layout.lexicon import SECTION_NUMBER, WEAK_MARKER
from oatmill.layout.text.fragments import Fragment
from oatmill.model.sheet import Role, Tag

# The items of one list begin within this of each other.
MAX_SHIFT_PT = 3.0


def mark_tagged_items(fragments: list[Fragment], tags: list[Tag]) -> None:
    """Give a bullet to the first line of each item without a marker. The fragments come row by row."""
    labelled = {tag.parent for tag in tags if tag.role is Role.LABEL and tag.rect}
    firsts = []
    for at, tag in enumerate(tags):
        if tag.role is Role.ITEM and tag.rect and at not in labelled:
            left, top, right, bottom = tag.rect
            line = next(
                (
                    f
                    for f in fragments
                    if top < (f.top + f.bottom) / 2 < bottom and f.left < right and f.right > left
                ),
                None,
            )
            if line and abs(line.left - left) <= MAX_SHIFT_PT and _has_no_marker(line.text):
                firsts.append((tag.parent, line))
    # One alone is the rest of an item from the page before, or a paragraph that is only indented.
    counts = Counter(parent for parent, _ in firsts)
    for parent, line in firsts:
        line.has_drawn_bullet |= counts[parent] > 1


def _has_no_marker(text: str) -> bool:
    return text[0].isalpha() and not (WEAK_MARKER.match(text) or SECTION_NUMBER.match(text))
