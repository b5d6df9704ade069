"""The text within a paragraph, as Word shows it with all changes accepted."""

from oatmill.formats.docx.context import Context
from oatmill.formats.docx.equations import equation_text
from oatmill.formats.docx.fields import Fields, with_anchor
from oatmill.formats.docx.markup import ALTERNATIVES, REMOVED, VAL, M, Node, R, W, chosen, is_true
from oatmill.formats.symbols import as_shown, symbol
from oatmill.model import Link

_RUN, _TEXT, _RUN_PROPERTIES = f"{W}r", f"{W}t", f"{W}rPr"
_LOOKS = _FONTS, _HIDDEN, _STYLE = f"{W}rFonts", f"{W}vanish", f"{W}rStyle"
_CHARACTERS = {f"{W}tab": "\t", f"{W}ptab": "\t", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
_NOTES = {f"{W}footnoteReference": "footnote", f"{W}endnoteReference": "endnote"}
_DRAWINGS = {f"{W}drawing", f"{W}pict", f"{W}object"}
_EQUATIONS = {f"{M}oMath", f"{M}oMathPara"}
# `rt` is the reading aid printed over Chinese or Japanese characters.
_SKIPPED = {*REMOVED, f"{W}pPr", f"{W}sdtPr", f"{W}sdtEndPr", f"{W}rubyPr", f"{W}rt"}


class Runs:
    """Gathers the paragraphs of one story, one after another."""

    def __init__(self, context: Context, part: str) -> None:
        self._context, self._part = context, part
        self.fields = Fields()
        self._pieces: list[str] = []
        self._length = 0
        self._links: list[Link] = []
        self._drawings: list[Node] = []

    def add(self, paragraph: Node, hidden: bool) -> None:
        self._walk(paragraph, "", hidden)
        self.fields.end_paragraph()

    def take(self) -> tuple[str, list[Link], list[Node]]:
        """Return the text, links and drawings that were added since the last time."""
        taken = "".join(self._pieces), self._links, self._drawings
        self._pieces, self._length, self._links, self._drawings = [], 0, [], []
        return taken

    def _walk(self, parent: Node, url: str, hidden: bool) -> None:
        for node in parent:
            tag = node.tag
            if tag == _RUN:
                self._run(node, url, hidden)
            elif tag in _SKIPPED:
                continue
            elif tag == f"{W}hyperlink":
                relation = self._context.package.relations(self._part).get(node.get(f"{R}id", ""))
                address = relation.target if relation and relation.external else ""
                self._walk(node, with_anchor(address, node.get(f"{W}anchor")), hidden)
            elif tag == f"{W}fldSimple":
                self._walk(node, self.fields.follow(node.get(f"{W}instr", "")) or url, hidden)
            elif tag in _EQUATIONS:
                self._write("" if hidden else equation_text(node), url)
            else:
                self._walk(chosen(node) if tag == ALTERNATIVES else node, url, hidden)

    def _run(self, run: Node, url: str, hidden: bool) -> None:
        font = ""
        for node in run:
            tag = node.tag
            if tag == _RUN_PROPERTIES:
                font, hidden = self._look(node, hidden)
            elif tag == f"{W}fldChar":
                shown = self.fields.mark(node)
                if shown and not hidden:
                    self._append(shown, url)
            elif tag == f"{W}instrText":
                self.fields.instruct(node.text or "")
            elif hidden or self.fields.hiding:
                continue
            elif tag == _TEXT:
                # Only a w:br breaks a line; a newline in the XML shows as a space.
                self._write(as_shown(node.text or "", font).replace("\n", " ").replace("\r", " "), url)
            else:
                self._special(node, url)

    def _special(self, node: Node, url: str) -> None:
        tag = str(node.tag)
        if tag in _CHARACTERS:
            self._write(_CHARACTERS[tag], url)
        elif tag in _NOTES:
            self._write(self._context.notes[_NOTES[tag]].cite(node), "")
        elif tag in _DRAWINGS:
            self._drawings.append(node)
        elif tag == f"{W}sym":
            self._write(symbol(node.get(f"{W}char", ""), node.get(f"{W}font", "")), url)
        elif tag == ALTERNATIVES:
            self._run(chosen(node), url, False)
        elif tag == f"{W}ruby":
            self._walk(node, url, False)

    def _look(self, properties: Node, hidden: bool) -> tuple[str, bool]:
        """Return a run's font, and whether it is hidden."""
        font = ""
        for node in properties.iterchildren(_LOOKS):
            if node.tag == _FONTS:
                font = node.get(f"{W}ascii", "")
            elif node.tag == _HIDDEN:
                hidden = is_true(node.get(VAL, "1"))
            else:
                hidden = hidden or self._context.styles.get(node.get(VAL, "")).hidden
        return font, hidden

    def _write(self, text: str, url: str) -> None:
        if text and not self.fields.hiding:
            self._append(text, url or self.fields.url)

    def _append(self, text: str, url: str) -> None:
        start, self._length = self._length, self._length + len(text)
        self._pieces.append(text)
        if url and self._links and (self._links[-1].end, self._links[-1].url) == (start, url):
            self._links[-1].end = self._length
        elif url:
            self._links.append(Link(start, self._length, url))
