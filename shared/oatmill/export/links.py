"""Which of a document's links an export may make live, in what spelling, and how strikes nest with them."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal
from urllib.parse import quote

from oatmill.model import Link
from oatmill.model.strikes import struck_phrases

Edge = Literal["link_start", "link_end", "strike_start", "strike_end"]

# Anything else, such as javascript:, data: or file:, could run code or reach the reader's own machine.
_SAFE_SCHEMES = ("http://", "https://", "mailto:", "tel:", "ftp://")
_KEPT_IN_ADDRESS = "%/:?#@!$&'()*+,;=~[]"


def safe_links(text: str, links: Iterable[Link]) -> Iterator[Link]:
    """Yield the links in order, apart, without edge spaces, and with addresses in plain ASCII."""
    done = 0
    for link in sorted(links, key=lambda link: link.start):
        url, start = link.url.strip(), max(link.start, done)
        label = text[start : link.end]
        if label.strip() and url.lower().startswith(_SAFE_SCHEMES):
            done = start + len(label.rstrip())
            address = quote(url, _KEPT_IN_ADDRESS, errors="replace")
            yield Link(done - len(label.strip()), done, address)


def edges(text: str, live: Sequence[Link], links: Iterable[Link]) -> list[tuple[int, Edge]]:
    """Return where each of the `live` links, and each strike among `links`, starts and ends, in order.

    Markup cannot overlap, so a strike that runs into or out of a link is parted at the link's edge.
    """
    bounds = [at for link in live for at in (link.start, link.end)]
    # At one place, what ends comes first. The rank puts a strike within a link or around it.
    found: list[tuple[int, int, Edge]] = [(link.start, 4, "link_start") for link in live]
    found += [(link.end, 1, "link_end") for link in live]
    for phrase in struck_phrases(text, links):
        for start, end, is_within in _parted(*phrase, bounds):
            if words := text[start:end].strip():
                first = text.index(words[0], start)
                found.append((first, 5 if is_within else 3, "strike_start"))
                found.append((first + len(words), 0 if is_within else 2, "strike_end"))
    return [(at, edge) for at, _, edge in sorted(found)]


def _parted(start: int, end: int, bounds: Sequence[int]) -> Iterator[tuple[int, int, bool]]:
    """Yield a strike's parts, and whether each lies within a link.

    `bounds` are the links' starts and ends.
    """
    first, last = bisect_left(bounds, start), bisect_left(bounds, end)
    if first % 2:
        yield start, min(bounds[first], end), True
        start = bounds[first]
    if last % 2 and end < bounds[last] and start <= bounds[last - 1]:
        yield start, bounds[last - 1], False
        yield bounds[last - 1], end, True
    else:
        yield start, end, False
