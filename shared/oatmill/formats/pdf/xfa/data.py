"""Bind the fields and subforms of an XFA template to the nodes of its data."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from functools import cached_property

from lxml import etree

from oatmill.formats.pdf.rich_text import tag_of

Node = etree._Element

_STEP = re.compile(r"((?:\\.|[^.\[])+)(?:\[(\*|\d{1,9})\])?")


class Data:
    """A form's data. Binding by name uses each node up, so that namesakes take theirs in turn."""

    def __init__(self, root: Node | None) -> None:
        self.root = etree.Element("data") if root is None else root
        self.record = next(iter(self.root), self.root)
        self._children: dict[Node, dict[str, list[Node]]] = {}
        self._unused: dict[tuple[Node, str], deque[Node]] = {}

    def bound(self, container: Node, scope: Node) -> Iterator[Node]:
        """Yield the nodes that a container may take, within the node of the subform around it."""
        name, bind = container.get("name", ""), container.find("{*}bind")
        match = "once" if bind is None else bind.get("match", "once")
        if match == "dataRef" and bind is not None:
            yield from self._follow(bind.get("ref", ""), scope)
        elif match == "global":
            yield from self._everywhere.get(name, ())
        elif match == "once" and name:
            for outer in (scope, *scope.iterancestors()):
                if name in self._named(outer):
                    unused = self._unused.get((outer, name))
                    if unused is None:
                        unused = self._unused[outer, name] = deque(self._named(outer)[name])
                    while unused:
                        yield unused.popleft()
                    return

    def _follow(self, reference: str, scope: Node) -> Iterator[Node]:
        """Yield the nodes that an expression such as `$.order.item[*]` names."""
        starts = {"$": scope, "$record": self.record, "$data": self.root, "!data": self.root}
        steps = _STEP.findall(re.sub(r"^\$?xfa\.datasets\.", "!", reference.strip()))
        if steps:
            start = starts.get(steps[0][0])
            yield from self._descend(scope if start is None else start, steps[start is not None :])

    def _descend(self, node: Node, steps: list[tuple[str, str]]) -> Iterator[Node]:
        if not steps:
            yield node
            return
        name, index = steps[0]
        found = self._named(node).get(name.replace("\\", ""), [])
        at = 0 if index in ("", "*") else int(index)
        for child in found if index == "*" else found[at : at + 1]:
            yield from self._descend(child, steps[1:])

    def _named(self, node: Node) -> dict[str, list[Node]]:
        """Return a node's children by name. XFA counts attributes among them."""
        if node not in self._children:
            named = self._children[node] = defaultdict[str, list[Node]](list)
            for child in node:
                named[tag_of(child)].append(child)
            for key, value in node.items():
                attribute = etree.Element("attribute")
                attribute.text = value
                named[str(key).rpartition("}")[2]].append(attribute)
        return self._children[node]

    @cached_property
    def _everywhere(self) -> dict[str, list[Node]]:
        named = defaultdict[str, list[Node]](list)
        for node in self.root.iterdescendants():
            named[tag_of(node)].append(node)
        return named
