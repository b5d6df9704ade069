"""Which of a document's links an export may make live, and in what spelling."""

from collections.abc import Iterable, Iterator
from urllib.parse import quote

from oatmill.model import Link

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
