"""A document's text as Markdown that renders as that same text.

Only what CommonMark or GitHub's extensions would misread is escaped: search indexes and language
models read the Markdown unrendered, and every needless backslash is noise to them.
"""

import re
import unicodedata
from collections.abc import Sequence

from oatmill.export.links import edges, safe_links
from oatmill.model import Link
from oatmill.model.strikes import STRIKE_MARK

# Stand-ins for the two ends of a link and of a strike, so that the text around it is judged as a renderer
# will see it.
_STAND_INS = {"link_start": "\x00", "link_end": "\x01", "strike_start": "\x02", "strike_end": "\x03"}
_OPEN, _CLOSE, _OPEN_STRIKE, _ = _STAND_INS.values()
_STAND_IN = re.compile("[\x00-\x03]")
_STRIKE_EDGE = re.compile("[\x02\x03]")
# It renders as nothing, and is punctuation to the mark beside it.
_SPACER = "<!-- -->"
_ENTITY = r"&(?=#?[A-Za-z0-9]{1,32};)"

is_suspect = re.compile(r"[\\`*_~<&\]\x00-\x03]").search
_BACKSLASH = re.compile(r"\\(?=[!-/:-@\[-`{-~\x00-\x03]|\s*?(?:\n|\Z))")
_MARKUP = re.compile(rf"{_ENTITY}|<(?=[A-Za-z/!?]|[^\s<>@]*[@\x00-\x03])|(?<=\])\(|!(?=\x00)")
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
    """Return Markdown that is safe anywhere but at the start of a line. `links` may hold strikes."""
    if not links and not is_suspect(text):
        return text
    text = _STAND_IN.sub("\ufffd", text)
    if not links:
        return _escape(text)
    live = list(safe_links(text, links))
    pieces, done = [], 0
    for at, edge in edges(text, live, links):
        pieces += [text[done:at], _STAND_INS[edge]]
        done = at
    escaped = _escape("".join(pieces) + text[done:])
    waiting = iter(live)
    linked = _LABEL.sub(lambda found: _link(found[1], next(waiting), text), escaped)
    return _STRIKE_EDGE.sub(_strike_mark, linked) if _OPEN_STRIKE in linked else linked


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
    if mark == "~" and _OPEN_STRIKE in text:
        return True
    opener, closer = _PAIRS[mark]
    lines = [line.strip() for line in text.split("\n")]
    joined = "<br>".join(lines)  # as in a table's cell, where a line break is no space
    opened = opener.search(joined)
    if opened and closer.search(joined, opened.end() - 1):
        return True
    # The backslash that `line_start` adds would split a run there in two, and the halves could pair up.
    return any(line.startswith(mark * 2) and _BLOCK_START.match(line) for line in lines)


def _strike_mark(edge: re.Match[str]) -> str:
    """Return `~~`, which opens or closes nothing if it has punctuation inside it and a letter outside."""
    before, after = edge.string[edge.start() - 1 : edge.start()], edge.string[edge.end() : edge.end() + 1]
    opens = edge[0] == _OPEN_STRIKE
    inner, outer = (after, before) if opens else (before, after)
    is_clear = not outer.strip() or unicodedata.category(outer)[0] == "P" or outer in "|<>"
    if inner.isalnum() or is_clear:
        return STRIKE_MARK
    return _SPACER + STRIKE_MARK if opens else STRIKE_MARK + _SPACER


def _link(label: str, link: Link, text: str) -> str:
    is_bare = text[link.start : link.end] == link.url and _OPEN_STRIKE not in label
    if is_bare and not re.search(rf"{_ENTITY}|%", link.url):
        return f"<{link.url}>"
    label = re.sub(r"[\[\]]", r"\\\g<0>", " ".join(label.splitlines()))
    address = re.sub(rf"[()]|{_ENTITY}", r"\\\g<0>", link.url)
    return f"[{label}]({address})"
