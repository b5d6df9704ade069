"""A document's text as Markdown that renders as that same text.

Only what CommonMark or GitHub's extensions would misread is escaped: search indexes and language
models read the Markdown unrendered, and every needless backslash is noise to them.
"""

import re
from collections.abc import Sequence

from oatmill.export.links import safe_links
from oatmill.model import Link

# Stand-ins for a link's two ends, so that the text around it is judged as a renderer will see it.
_OPEN, _CLOSE = "\x00", "\x01"
_ENTITY = r"&(?=#?[A-Za-z0-9]{1,32};)"

is_suspect = re.compile(r"[\\`*_~<&\]\x00\x01]").search
_BACKSLASH = re.compile(r"\\(?=[!-/:-@\[-`{-~\x00\x01]|\s*?(?:\n|\Z))")
_MARKUP = re.compile(rf"{_ENTITY}|<(?=[A-Za-z/!?]|[^\s<>@]*[@\x00\x01])|(?<=\])\(|!(?=\x00)")
_ESCAPED = {"&": "&amp;", "<": "&lt;", "(": "\\(", "!": "\\!"}
# For each mark that works in pairs: a run that could open a span, and one that could close it.
_PAIRS = {
    "*": (re.compile(r"\*[^\s*]"), re.compile(r"[^\s*]\*")),
    "~": (re.compile(r"~[^\s~]"), re.compile(r"[^\s~]~")),
    "_": (re.compile(r"(?<!\w)_++\S"), re.compile(r"[^\s_]_++(?!\w)")),
    "`": (re.compile("`[^`]"), re.compile("[^`]`")),
}
_LABEL = re.compile(f"{_OPEN}([^{_CLOSE}]*){_CLOSE}")
_BLOCK_START = re.compile(
    r"""\#{1,6}(?:\s|$) | > | [-+*](?:\s|$) | ``` | ~~~
    | (?:\*[*\s]*|_[_\s]*|=+\s*|[|:\s]*-[-|:\s]*)$  # a rule, an underline, or a table's second row
    | \[(?:(?:[^\]\\]|\\.)*+(?:\]:|\\?$)|[ xX]\]\s)  # a link's definition, or a task's tick box
    | (?P<number>[0-9]{1,9})[.)](?:\s|$)""",
    re.VERBOSE,
)


def inline(text: str, links: Sequence[Link] = ()) -> str:
    """Safe anywhere but at the start of a line."""
    if not links and not is_suspect(text):
        return text
    text = text.replace(_OPEN, "\ufffd").replace(_CLOSE, "\ufffd")
    live = list(safe_links(text, links))
    pieces, done = [], 0
    for link in live:
        pieces += [text[done : link.start], _OPEN, text[link.start : link.end], _CLOSE]
        done = link.end
    escaped = _escape("".join(pieces) + text[done:])
    waiting = iter(live)
    return _LABEL.sub(lambda found: _link(found[1], next(waiting), text), escaped)


def line_start(line: str) -> str:
    """Return a line from `inline`, kept from starting a heading, list, quote or the like."""
    found = _BLOCK_START.match(line)
    if not found:
        return line
    at = max(found.end("number"), 0)
    return f"{line[:at]}\\{line[at:]}"


def _escape(text: str) -> str:
    paired = [mark for mark in _PAIRS if mark in text and _pairs_up(mark, text)]
    if "\\" in text:
        text = _BACKSLASH.sub(r"\\\\", text)
    for mark in paired:
        text = text.replace(mark, f"\\{mark}")
    return _MARKUP.sub(lambda found: _ESCAPED[found[0]], text)


def _pairs_up(mark: str, text: str) -> bool:
    opener, closer = _PAIRS[mark]
    lines = [line.strip() for line in text.split("\n")]
    joined = "<br>".join(lines)  # as in a table's cell, where a line break is no space
    opened = opener.search(joined)
    if opened and closer.search(joined, opened.end() - 1):
        return True
    # The backslash that `line_start` adds would split a run there in two, and the halves could pair up.
    return any(line.startswith(mark * 2) and _BLOCK_START.match(line) for line in lines)


def _link(label: str, link: Link, text: str) -> str:
    if text[link.start : link.end] == link.url and not re.search(rf"{_ENTITY}|%", link.url):
        return f"<{link.url}>"
    label = re.sub(r"[\[\]]", r"\\\g<0>", " ".join(label.splitlines()))
    address = re.sub(rf"[()]|{_ENTITY}", r"\\\g<0>", link.url)
    return f"[{label}]({address})"
