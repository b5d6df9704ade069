"""Struck text, from a reader's draft to `~~marks~~` and back. `marks` says how a reader hands it over."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import pairwise

from oatmill.model.elements import Cell, Element, Link

STRIKE_MARK = "~~"
# No reader lets a control character into a real address.
_NO_ADDRESS = "\x00"


def strike(start: int, end: int) -> Link:
    """Return what stands among a draft's links for the struck characters from `start` to `end`."""
    return Link(start, end, _NO_ADDRESS)


def is_strike(link: Link) -> bool:
    return link.url == _NO_ADDRESS


def struck_phrases(text: str, links: Iterable[Link]) -> list[tuple[int, int]]:
    """Return the strikes among `links` in order, without edge spaces, and joined if only spaces part them."""
    phrases: list[tuple[int, int]] = []
    for start, end in sorted((link.start, link.end) for link in links if is_strike(link)):
        if words := text[start:end].strip():
            first = text.index(words[0], start)
            last = first + len(words)
            if phrases and not text[phrases[-1][1] : first].strip():
                first, before = phrases.pop()
                last = max(last, before)
            phrases.append((first, last))
    return phrases


def write_strikes(owner: Element | Cell) -> None:
    """Mark the strikes of an element or cell whose lines add up to its text, and keep its links in place."""
    phrases = struck_phrases(owner.text, owner.links)
    starts, ends, width = [start for start, _ in phrases], [end for _, end in phrases], len(STRIKE_MARK)

    def as_start(at: int) -> int:
        return at + width * (bisect_right(starts, at) + bisect_right(ends, at))

    def as_end(at: int) -> int:
        return at + width * (bisect_left(starts, at) + bisect_left(ends, at))

    owner.links = [Link(as_start(k.start), as_end(k.end), k.url) for k in owner.links if not is_strike(k)]
    owner.strikes = [(as_start(start) - width, as_end(end) + width) for start, end in phrases]
    cuts = [0, *sorted(starts + ends), len(owner.text)]
    text = owner.text = STRIKE_MARK.join([owner.text[a:b] for a, b in pairwise(cuts)])
    plain = done = 0
    for line in owner.lines:
        plain += len(line.text)
        # A mark at the very end of a line is that line's if it closes, and the next one's if it opens.
        end = plain + width * (bisect_left(starts, plain) + bisect_right(ends, plain))
        line.text, done = text[done:end], end


def unmarked(owner: Element | Cell) -> tuple[str, list[Link]]:
    """Undo `write_strikes`: return the text without its marks, and its links with the strikes among them."""
    if not owner.strikes:
        return owner.text, owner.links
    text, width = owner.text, len(STRIKE_MARK)
    marks: list[int] = []
    for start, end in owner.strikes:
        # A stored document may have been edited.
        is_in_order = (marks[-1] + width if marks else 0) <= start < end - 2 * width
        if is_in_order and text[start : start + width] == text[end - width : end] == STRIKE_MARK:
            marks += [start, end - width]

    def place(at: int) -> int:
        return at - width * bisect_left(marks, at)

    links = [Link(place(link.start), place(link.end), link.url) for link in owner.links]
    links += [strike(place(start), place(end)) for start, end in zip(marks[::2], marks[1::2], strict=True)]
    pieces = zip([-width, *marks], [*marks, len(text)], strict=True)
    return "".join([text[mark + width : end] for mark, end in pieces]), links
