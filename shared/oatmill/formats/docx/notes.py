"""Footnotes and endnotes, numbered in the order in which the text refers to them."""

from oatmill.formats.docx.markup import Node, W, child, is_true, number, value
from oatmill.formats.docx.numerals import format_of, spell

_USUAL_FORMS = {"footnote": "decimal", "endnote": "lowerRoman"}


class Notes:
    """Those of one kind. Their numbers run on through the document, since it has no pages to restart on."""

    def __init__(self, kind: str, root: Node | None, settings: Node | None, section: Node | None) -> None:
        self._nodes = {} if root is None else {node.get(f"{W}id"): node for node in root}
        rules = [child(section, f"{kind}Pr"), child(settings, f"{kind}Pr")]
        self._form = format_of(rules[0]) or format_of(rules[1]) or _USUAL_FORMS[kind]
        self._next = number(value(rules[0], "numStart") or value(rules[1], "numStart")) or 1
        self._marks: dict[str | None, str] = {}
        self.cited: list[tuple[str, Node]] = []  # each one's mark and content

    def cite(self, reference: Node) -> str:
        """Return the mark to show. It is empty if the author typed one, which then follows as text."""
        id = reference.get(f"{W}id")
        if id not in self._marks:
            self._marks[id] = ""
            if not is_true(reference.get(f"{W}customMarkFollows")):
                # In brackets, since plain text has no superscript to keep it off the word or number before.
                self._marks[id] = f"[{spell(self._next, self._form)}]"
                self._next += 1
            if id in self._nodes:
                self.cited.append((self._marks[id], self._nodes[id]))
        return self._marks[id]
