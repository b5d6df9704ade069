"""The numbers and bullets that Word puts before paragraphs. The file holds only the rules for them."""

import re

from msgspec import Struct
from msgspec.structs import replace

from oatmill.formats.docx.markup import VAL, Node, W, child, number, switch, value
from oatmill.formats.docx.numerals import spell
from oatmill.formats.docx.styles import ParagraphStyle, Styles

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


class _List(Struct):
    levels: dict[int, _Level]
    counts: dict[int, int]  # shared by all lists made from one definition
    restarts: set[int]  # levels that start again when this list first uses them


class Numbering:
    def __init__(self, root: Node | None, styles: Styles) -> None:
        self._styles = styles
        self._instances = _by_id(root, "num", "numId")
        self._definitions = _by_id(root, "abstractNum", "abstractNumId")
        self._lists: dict[str, _List] = {}
        self._counts: dict[str, dict[int, int]] = {}

    def next_marker(self, style: ParagraphStyle) -> tuple[str, int]:
        """Count a paragraph. Gives what stands before its text, if anything, and its depth from 0."""
        if style.list_id not in self._instances or style.list_id == "0":
            return "", 0
        found = self._list(style.list_id)
        depth = style.list_level
        if depth is None:
            depth = next((at for at, level in found.levels.items() if level.style == style.id), 0)
        if not (level := found.levels.get(depth)):
            return "", 0
        _count(found, depth)
        if level.form == "bullet":
            return f"{BULLET} " * bool(level.pattern.strip()), depth
        label = re.sub("%([1-9])", lambda place: _numeral(found, int(place[1]) - 1, level), level.pattern)
        return (label.strip() + level.gap if label.strip() else ""), depth

    def _list(self, id: str) -> _List:
        if id not in self._lists:
            instance = self._instances[id]
            definition_id = self._definition_of(instance)
            definition = self._definitions.get(definition_id)
            levels = {at: _level(node) for at, node in _by_level(definition, "lvl").items()}
            restarts = set()
            for at, override in _by_level(instance, "lvlOverride").items():
                if (node := child(override, "lvl")) is not None:
                    levels[at] = _level(node)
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
    form = "decimal" if shown_in.in_digits and level.form != "decimalZero" else level.form
    return spell(found.counts.get(depth, level.start), form)


def _level(node: Node) -> _Level:
    # A format that only newer versions know comes first, and the one that all know last.
    forms = [form.get(VAL, "decimal") for form in node.iter(f"{W}numFmt")] or ["decimal"]
    restart = number(value(node, "lvlRestart"))
    return _Level(
        form=forms[-1],
        pattern=(value(node, "lvlText") or "")[:MAX_PATTERN_CHARS],
        start=number(value(node, "start")) or 0,
        restart_after=LEVELS if restart is None else restart,
        in_digits=bool(switch(node, "isLgl")),
        style=value(node, "pStyle"),
        gap="" if value(node, "suff") == "nothing" else " ",
    )


def _by_id(parent: Node | None, name: str, key: str) -> dict[str, Node]:
    return {} if parent is None else {node.get(W + key, ""): node for node in parent.iterchildren(W + name)}


def _by_level(parent: Node | None, name: str) -> dict[int, Node]:
    nodes = _by_id(parent, name, "ilvl")
    return {at: nodes[str(at)] for at in range(LEVELS) if str(at) in nodes}
