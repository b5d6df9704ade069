"""Walk an XFA template with its data, and write each text, caption and value as a paragraph."""

import re
from collections.abc import Iterator
from itertools import islice

from oatmill.formats.pdf.page import clean
from oatmill.formats.pdf.rich_text import tag_of, text_of
from oatmill.formats.pdf.xfa.data import Data, Node
from oatmill.limits import MAX_XFA_BYTES, MAX_XFA_NODES
from oatmill.model.marks import TICKED, UNTICKED

_GROUPS = {"subform", "subformSet", "area", "pageSet", "pageArea"}
_CONTAINERS = {*_GROUPS, "exclGroup", "field", "draw"}
_WITHOUT_VALUE = {"passwordEdit", "imageEdit", "signature"}
_UNSEEN = {"hidden", "invisible", "inactive"}
_LENGTH = re.compile(r"\s*(-?\d{1,9}(?:\.\d*)?)\s*(mm|cm|pt|)")
_POINTS = {"mm": 72 / 25.4, "cm": 72 / 2.54, "pt": 1.0, "": 72.0}


class TooComplex(Exception):
    """The form's data repeats more of its template than the limits allow."""


class Template:
    def __init__(self, root: Node, data: Node | None) -> None:
        self._root, self._data = root, Data(data)
        self._nodes = self._chars = 0
        self._has_bound_data = False

    def paragraphs(self, *, only_filled: bool) -> list[str]:
        """Return the form in reading order, or only the fields that its data fills in."""
        forms = self._root.iterfind("{*}subform")
        return [text for form in forms for text in self._contents(form, self._data.record, only_filled)]

    @property
    def has_missed_data(self) -> bool:
        """Tell whether there are values and no field took any, as when only scripts put them in place."""
        return not self._has_bound_data and any(map(str.strip, map(str, self._data.root.itertext())))

    def _contents(self, group: Node, scope: Node, only_filled: bool) -> list[str]:
        """Data is bound in the template's order, and read in the order of the page."""
        self._count(len(group), 0)
        parts = [
            (_place(child), list(self._container(child, scope, only_filled)))
            for child in group
            if tag_of(child) in _CONTAINERS
        ]
        layout = group.get("layout", "position")
        if layout == "position":
            parts.sort(key=lambda part: part[0])
        if layout == "row":
            cells = [" ".join(texts) for _, texts in parts]
            return [" | ".join(cells)] if any(cells) else []
        return [text for _, texts in parts for text in texts]

    def _container(self, node: Node, scope: Node, only_filled: bool) -> Iterator[str]:
        tag, is_unseen = tag_of(node), node.get("presence") in _UNSEEN
        if tag in _GROUPS:
            # Scripts reveal a hidden section when it applies, and then it gets filled in.
            for instance in self._instances(node, scope):
                yield from self._contents(node, instance, only_filled or is_unseen)
            return
        data = None if tag == "draw" else next(self._data.bound(node, scope), None)
        self._has_bound_data |= data is not None
        if is_unseen or (only_filled and data is None):
            return
        nodes = [*node.iter(), *(() if data is None else data.iter())]
        self._count(len(nodes), sum(len(one.text or "") + len(one.tail or "") for one in nodes))
        value = _default(node) if data is None else _value(data)
        if tag == "exclGroup":
            buttons = [(field, value == _on_value(field)) for field in node.iterfind("{*}field")]
            texts = [_check_box(field, is_on) for field, is_on in buttons if is_on or not only_filled]
            texts = [_caption(node), *texts] if texts else []
        else:
            texts = value.splitlines() if tag == "draw" else [_field(node, value, only_filled)]
        yield from filter(None, (clean(" ".join(text.split())) for text in texts))

    def _instances(self, group: Node, scope: Node) -> list[Node]:
        """Return the data of each time that a group is shown."""
        occur = group.find("{*}occur")
        limits = {} if occur is None else dict(occur.items())
        repeats = limits.get("max", limits.get("min", "1")) not in ("0", "1")
        bound = self._data.bound(group, scope) if tag_of(group) == "subform" else ()
        found = list(islice(bound, None if repeats else 1))
        self._count(len(found), 0)
        return found or [scope]

    def _count(self, nodes: int, chars: int) -> None:
        self._nodes, self._chars = self._nodes + nodes, self._chars + chars
        if self._nodes > MAX_XFA_NODES or self._chars > MAX_XFA_BYTES:
            raise TooComplex


def _field(field: Node, value: str, only_filled: bool) -> str:
    widgets = {tag_of(widget) for widget in field.iterfind("{*}ui/*")}
    if "checkButton" in widgets:
        is_on = value == _on_value(field)
        return _check_box(field, is_on) if is_on or not only_filled else ""
    if widgets & _WITHOUT_VALUE:
        value = ""
    elif "choiceList" in widgets:
        value = _chosen(field, value)
    if "button" in widgets or (only_filled and not value):
        return ""
    caption = _caption(field)
    return f"{caption.rstrip(': ')}: {value}" if caption and value else caption or value


def _check_box(field: Node, is_on: bool) -> str:
    return f"{TICKED if is_on else UNTICKED} {_caption(field)}"


def _on_value(field: Node) -> str:
    first = field.find("{*}items/*")
    return "1" if first is None else text_of(first)


def _chosen(field: Node, value: str) -> str:
    """Return the labels of a list's values. Of two columns of items, one is saved and the other shown."""
    columns = sorted(field.iterfind("{*}items"), key=lambda column: column.get("save") != "1")
    labels = dict(zip(map(text_of, columns[0]), map(text_of, columns[-1]), strict=False)) if columns else {}
    return ", ".join(labels.get(one, one) for one in value.splitlines())


def _caption(node: Node) -> str:
    caption = node.find("{*}caption")
    return "" if caption is None or caption.get("presence") in _UNSEEN else _default(caption)


def _default(node: Node) -> str:
    """Return the text that the template itself gives a node."""
    content = node.find("{*}value/*")
    return "" if content is None or tag_of(content) == "image" else text_of(content)


def _value(data: Node) -> str:
    """Return a data node's text. A list that allows several choices has a child for each."""
    is_list = len(data) and all(tag_of(child) == "value" for child in data)
    return "\n".join(map(text_of, data)) if is_list else text_of(data)


def _place(node: Node) -> tuple[int, int]:
    """Return a container's distance from the top and the left, in points."""
    found = (_LENGTH.match(node.get(key, "0")) for key in "yx")
    y, x = (round(float(length[1]) * _POINTS[length[2]]) if length else 0 for length in found)
    return y, x
