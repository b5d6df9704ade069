"""Rejoin the words that a page's end, or a table or figure in the way, has broken in two."""

from collections.abc import Iterable, Iterator

from oatmill.layout.document.hyphens import HYPHENS, Spelling
from oatmill.model import Element, Link, Section
from oatmill.model.strikes import is_strike, strike

_RUNNING_TEXT = ("paragraph", "list_item")


def mend_broken_words(drafts: Iterable[Section], spelling: Spelling) -> Iterator[Section]:
    """The second half joins the first. Each page is held back until the next has been seen."""
    held: Section | None = None
    broken: Element | None = None
    for section in drafts:
        if held and (
            held.page_number + 1 != section.page_number or (broken and broken.page_number != held.page_number)
        ):
            broken = None
        for element in section.elements:
            if element.kind == "heading":
                broken = None
            elif element.kind in _RUNNING_TEXT and element.font_size:
                if broken and element.font_size == broken.font_size:
                    _move_word(element, broken, spelling)
                    broken = None
                if element.lines[-1].text[-1] in HYPHENS and element.lines[-1].text[-2:-1].isalpha():
                    broken = element
        if held:
            yield held
        held = section
    if held:
        yield held


def _move_word(source: Element, target: Element, spelling: Spelling) -> None:
    word, _, rest = source.lines[0].text.partition(" ")
    if word[0].islower() and rest:
        last = target.lines[-1]
        last.text, source.lines[0].text = spelling.rejoin(last.text, word) + word, rest
        moved, end = len(word) + 1, sum([len(line.text) + 1 for line in target.lines]) - 1
        start = end - len(word)
        target.links = [Link(k.start, min(k.end, start), k.url) for k in target.links] + [
            strike(start + k.start, min(start + k.end, end))
            for k in source.links
            if is_strike(k) and k.start < len(word)
        ]
        source.links = [
            Link(max(k.start - moved, 0), k.end - moved, k.url) for k in source.links if k.end > moved
        ]
