"""The numbers and bullets that Word puts before paragraphs. The file holds only the rules for them."""

import re
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from oatmill.formats.docx.check_boxes import uniform
from oatmill.formats.docx.fonts import Fonts
from oatmill.formats.docx.looks import Look
from oatmill.formats.docx.markup import Node, W, child, number, switch, value
from oatmill.formats.docx.numerals import format_of, is_known, spell
from oatmill.formats.docx.styles import ParagraphStyle, Styles
from oatmill.model.marks import TICKED, UNTICKED

LEVELS = 9
# Word allows no longer pattern.
MAX_PATTERN_CHARS = 255
# Most bullets are stored as a letter of a symbol font, which means nothing without that font.
BULLET = "•"


class _Level(Struct, frozen=True):
    form: str = "none"
    pattern: str = ""  # such as "%1.%2"
    start: int = 1
    restart_after: int = LEVELS  # a paragraph of a level above this one restarts it
    in_digits: bool = False  # legal numbering: 1.1 under Article I
    style: str | None = None
    gap: str = " "
    look: Look = Look()


class _List(Struct):
    levels: dict[int, _Level]
    counts: dict[int, int]  # shared by all lists made from one definition
    restarts: set[int]  # levels that start again when this list first uses them


def _levels(*labels: tuple[str, str]) -> dict[int, _Level]:
    """Return levels, given each one's format and a pattern with % for its own number."""
    return {at: _Level(form, pattern.replace("%", f"%{at + 1}")) for at, (form, pattern) in enumerate(labels)}


_LEGAL = {at: _Level("decimal", "".join(f"%{above + 1}." for above in range(at + 1))) for at in range(LEVELS)}
_OUTLINE = _levels(
    ("upperRoman", "%."), ("upperLetter", "%."), ("decimal", "%."), ("lowerLetter", "%)"), ("decimal", "(%)"),
    *[("lowerLetter", "(%)"), ("lowerRoman", "(%)")] * 2,
)  # fmt: skip
# The lists that fields can number without a definition in the file.
_BUILT_IN = {
    "numberdefault": _levels(
        *((form, one) for one in ("%)", "(%)", "%.") for form in ("decimal", "lowerLetter", "lowerRoman"))
    ),
    "outlinedefault": _OUTLINE,
    "legaldefault": _LEGAL,
    "autonum": _levels(*[("decimal", "%.")] * LEVELS),
    "autonumout": _OUTLINE,
    "autonumlgl": _LEGAL,
}


class Numbering:
    def __init__(self, root: Node | None, styles: Styles, fonts: Fonts, warn: Callable[[str], None]) -> None:
        self._styles, self._fonts, self._warn = styles, fonts, warn
        self._instances = _by_id(root, "num", "numId")
        self._definitions = _by_id(root, "abstractNum", "abstractNumId")
        self._lists: dict[str, _List] = {}
        self._counts: dict[str, dict[int, int]] = {}
        self._built_in = {name: _List(levels, {}, set()) for name, levels in _BUILT_IN.items()}
        names = {id: (value(node, "name") or "").lower() for id, node in self._definitions.items()}
        self._named = {
            names.get(value(node, "abstractNumId") or ""): id for id, node in self._instances.items()
        }

    def has_list(self, style: ParagraphStyle) -> bool:
        return style.list_id in self._instances and style.list_id != "0"

    def next_marker(self, style: ParagraphStyle) -> tuple[str, int]:
        """Count a paragraph. Gives what stands before its text, if anything, and its depth from 0."""
        if not self.has_list(style):
            return "", 0
        found, depth = self._place(style)
        if (label := self._next(found, depth)) is None:
            return "", 0
        level = found.levels[depth]
        return (label + (" " if level.form == "bullet" else level.gap) if label else ""), depth

    def next_within(self, style: ParagraphStyle, level: int | None, start: int | None) -> str | None:
        """Count a field in a numbered paragraph, by default one level below the paragraph's own."""
        found, depth = self._place(style)
        return self._next(found, level - 1 if level else depth + 1, start)

    def next_in_named(self, name: str, depth: int, start: int | None = None) -> str | None:
        """Count a field in a list that it names. Returns None if there is no such list or level."""
        id = self._named.get(name.lower())
        found = self._list(id) if id else self._built_in.get(name.lower())
        return self._next(found, depth, start) if found else None

    def _place(self, style: ParagraphStyle) -> tuple[_List, int]:
        found, depth = self._list(style.list_id or ""), style.list_level
        if depth is None:
            depth = next((at for at, level in found.levels.items() if level.style == style.id), 0)
        return found, depth

    def _next(self, found: _List, depth: int, start: int | None = None) -> str | None:
        if not (level := found.levels.get(depth)):
            return None
        _count(found, depth)
        if start is not None:
            found.counts[depth] = start
        if level.look.hidden or not level.pattern.strip():
            return ""
        if level.form == "bullet":
            sign = self._fonts.known(level.pattern[0], level.look.other_font or level.look.ascii_font)
            return box if (box := uniform(sign)) in (TICKED, UNTICKED) else BULLET
        if not is_known(level.form):
            self._warn("a list's numbers are in a format that is not known, and were written as digits")
        return re.sub(
            "%([1-9])", lambda place: _numeral(found, int(place[1]) - 1, level), level.pattern
        ).strip()

    def _level(self, node: Node) -> _Level:
        restart = number(value(node, "lvlRestart"))
        return _Level(
            form=format_of(node) or "decimal",
            pattern=(value(node, "lvlText") or "")[:MAX_PATTERN_CHARS],
            start=number(value(node, "start")) or 0,
            restart_after=LEVELS if restart is None else restart,
            in_digits=bool(switch(node, "isLgl")),
            style=value(node, "pStyle"),
            gap="" if value(node, "suff") == "nothing" else " ",
            look=self._styles.look(ParagraphStyle(), child(node, "rPr")),
        )

    def _list(self, id: str) -> _List:
        if id not in self._lists:
            instance = self._instances[id]
            definition_id = self._definition_of(instance)
            definition = self._definitions.get(definition_id)
            levels = {at: self._level(node) for at, node in _by_level(definition, "lvl").items()}
            restarts = set()
            for at, override in _by_level(instance, "lvlOverride").items():
                if (node := child(override, "lvl")) is not None:
                    levels[at] = self._level(node)
                if (start := number(value(override, "startOverride"))) is not None and at in levels:
                    levels[at] = replace(levels[at], start=start)
                    restarts.add(at)
            self._lists[id] = _List(levels, self._counts.setdefault(definition_id, {}), restarts)
        return self._lists[id]

    def _definition_of(self, instance: Node) -> str:
        """A definition may only name a list style, whose own list has the levels."""
        id = value(instance, "abstractNumId") or ""
        if link := value(self._definitions.get(id), "numStyleLink"):
            return value(self._instances.get(self._styles.get(link).list_id or ""), "abstractNumId") or id
        return id


def _count(found: _List, depth: int) -> None:
    counts = found.counts
    for at in found.restarts.intersection(range(depth + 1)):
        found.restarts.remove(at)
        counts.pop(at, None)
    for at, level in found.levels.items():
        if at < depth:
            counts.setdefault(at, level.start)  # a level that was skipped counts as used
        elif at == depth:
            counts[at] = counts[at] + 1 if at in counts else level.start
        elif depth < level.restart_after:
            counts.pop(at, None)


def _numeral(found: _List, depth: int, shown_in: _Level) -> str:
    level = found.levels.get(depth, _Level())
    form = "decimal" if shown_in.in_digits and not spell(1, level.form).startswith("0") else level.form
    return spell(found.counts.get(depth, level.start), form)


def _by_id(parent: Node | None, name: str, key: str) -> dict[str, Node]:
    return {} if parent is None else {node.get(W + key, ""): node for node in parent.iterchildren(W + name)}


def _by_level(parent: Node | None, name: str) -> dict[int, Node]:
    nodes = _by_id(parent, name, "ilvl")
    return {at: nodes[str(at)] for at in range(LEVELS) if str(at) in nodes}
