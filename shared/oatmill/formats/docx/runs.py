"""The text within a paragraph, as Word shows it with all changes accepted."""

from msgspec import Struct

from oatmill.formats.docx.backdrops import Sight
from oatmill.formats.docx.check_boxes import uniform
from oatmill.formats.docx.context import Context
from oatmill.formats.docx.equations import EQUATIONS, Equation
from oatmill.formats.docx.fields import Fields, with_anchor
from oatmill.formats.docx.instructions import Instruction
from oatmill.formats.docx.looks import Look
from oatmill.formats.docx.markup import (
    ALTERNATIVES,
    DRAWINGS,
    REMOVED,
    M,
    Node,
    R,
    W,
    child,
    chosen,
    is_hidden_shape,
)
from oatmill.formats.docx.spans import Span
from oatmill.formats.docx.styles import ParagraphStyle
from oatmill.model import Reason
from oatmill.model.strikes import STRIKE_MARK

_RUN, _TEXT, _RUN_PROPERTIES = f"{W}r", f"{W}t", f"{W}rPr"
_CHARACTERS = {f"{W}tab": "\t", f"{W}ptab": "\t", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
_NOTES = {f"{W}footnoteReference": "footnote", f"{W}endnoteReference": "endnote"}
# `rt` is the reading aid printed over Chinese or Japanese characters.
_SKIPPED = {*REMOVED, f"{W}pPr", f"{W}sdtPr", f"{W}sdtEndPr", f"{W}rubyPr", f"{W}rt"}
_UNSEEN = (
    "text in the colour of its background was left out, except from the record's run blocks;"
    " hidden_text keeps it"
)
_TINY = (
    "text that is too small to see was left out, except from the record's run blocks; hidden_text keeps it"
)
_DOUBTFUL = "it has white text, which was kept, but shows only if a picture or shape lies behind it"


class Gathered(Struct):
    spans: list[Span] = []
    drawings: list[Node] = []
    comments: list[str] = []  # their ids


class Runs:
    """Gathers the paragraphs of one story, one after another."""

    def __init__(self, context: Context, part: str) -> None:
        self._context, self._part = context, part
        self.fields = Fields(self._compute)
        self._gathered = Gathered()
        self._style = ParagraphStyle()
        self._is_equation = False  # whether the field that ended last was one

    def add(self, paragraph: Node, style: ParagraphStyle) -> None:
        """Take in a paragraph, or an equation that stands in place of one."""
        self._style = style
        self._context.field_results.start_paragraph(style)
        for node in [paragraph] if paragraph.tag in EQUATIONS else paragraph:
            self._read(node, "")
        self.fields.end_paragraph()

    def take(self) -> Gathered:
        """Return all that was added since the last time."""
        taken, self._gathered = self._gathered, Gathered()
        return taken

    def _read(self, node: Node, url: str) -> None:
        tag = node.tag
        if tag == _RUN:
            self._run(node, node, self._look(node), url)
        elif tag in EQUATIONS:
            self._equation(node, url)
        elif tag == f"{W}fldSimple":
            self._simple_field(node, url)
        elif tag == f"{W}subDoc":
            self._context.warn("it is a master document, whose subdocuments are other files")
            self._context.loss = Reason.EMBEDDED_FILE
        elif tag not in _SKIPPED:
            if tag == f"{W}hyperlink":
                relation = self._context.package.relations(self._part).get(node.get(f"{R}id", ""))
                url = with_anchor(
                    relation.target if relation and relation.external else "", node.get(f"{W}anchor")
                )
            for inner in chosen(node) if tag == ALTERNATIVES else node:
                self._read(inner, url)

    def _look(self, run: Node) -> Look:
        return self._context.styles.look(self._style, child(run, "rPr"))

    def _is_hidden(self, look: Look) -> bool:
        return look.hidden and not self._context.settings.hidden_text

    def _run(self, content: Node, run: Node, look: Look, url: str) -> None:
        is_hidden = self._is_hidden(look)
        for node in content:
            tag = node.tag
            if tag == _RUN_PROPERTIES:
                continue
            if tag == f"{W}fldChar":
                self._field_result(self.fields.mark(node), run, look, url)
            elif tag == f"{W}instrText":
                code = node.text or ""
                self.fields.instruct(code if code.isascii() else self._context.fonts.as_drawn(code, look))
            elif tag == f"{W}commentReference":
                self._gathered.comments.append(node.get(f"{W}id", ""))
            elif is_hidden:
                continue
            elif tag == _TEXT or tag == f"{W}sym":
                self._write(self._span(self._characters(node, look), run, look, url))
            elif not self.fields.is_hiding:
                self._special(node, run, look, url)

    def _characters(self, node: Node, look: Look) -> str:
        fonts = self._context.fonts
        if node.tag == f"{W}sym":
            return uniform(fonts.symbol(node.get(f"{W}char", ""), node.get(f"{W}font") or look.other_font))
        # Only a w:br breaks a line; a newline in the XML shows as a space.
        text = (node.text or "").replace("\n", " ").replace("\r", " ")
        return uniform(fonts.as_drawn(text, look))

    def _special(self, node: Node, run: Node, look: Look, url: str) -> None:
        tag = str(node.tag)
        if tag in _CHARACTERS:
            text = _CHARACTERS[tag]
            self._write(
                Span(text, look, url, is_level=True) if text.isspace() else self._span(text, run, look, url)
            )
        elif tag in _NOTES:
            self._write(
                Span(self._context.notes[_NOTES[tag]].cite(node), Look(struck=look.is_struck), is_level=True)
            )
        elif tag in DRAWINGS:
            if self._context.settings.hidden_text or not is_hidden_shape(node):
                self._gathered.drawings.append(node)
            if child(node, "control") is not None:
                self._context.warn("it has ActiveX controls, whose labels and values were not read")
        elif tag == ALTERNATIVES:
            self._run(chosen(node), run, look, url)
        elif tag == f"{W}ruby":
            self._read(node, url)

    def _equation(self, equation: Node, url: str) -> None:
        """Write an equation. If only part of it is struck, the marks round that part are part of its text."""
        runs = equation.iter(f"{M}r", _RUN)
        spans = {
            run: span for run in runs if (span := self._run_in_equation(run)).text and not span.is_unseen
        }
        is_struck = all(span.look.is_struck for span in spans.values())

        def read_run(run: Node) -> str:
            span = spans.get(run)
            mark = STRIKE_MARK if span and span.look.is_struck and not is_struck else ""
            return mark + span.text + mark if span else ""

        self._write(Span(Equation(read_run).text(equation), Look(struck=is_struck), url, is_equation=True))

    def _run_in_equation(self, run: Node) -> Span:
        look = self._context.styles.look(self._style, next(run.iter(_RUN_PROPERTIES), None))
        if self._is_hidden(look) or next(run.iterchildren(REMOVED), None) is not None:
            return Span("", look)
        text = "".join(self._characters(node, look) for node in run.iter(f"{M}t", _TEXT, f"{W}sym"))
        return self._span(text, run, look, "")

    def _simple_field(self, node: Node, url: str) -> None:
        self.fields.begin(node.get(f"{W}instr", ""))
        if next(node.iter(_TEXT, f"{W}sym", *DRAWINGS), None) is not None:
            self.fields.separate()
            for inner in node:
                self._read(inner, url)
        run = next(node.iter(_RUN), node)
        self._field_result(self.fields.end(), run, self._look(run), url)

    def _compute(self, instruction: Instruction, saved: str | None) -> str:
        self._is_equation = instruction.name == "EQ"
        in_margin = self._part != self._context.package.main
        shown = self._context.field_results.compute(instruction, saved, in_margin)
        if shown is None:
            self._context.warn("a field has no saved result, and was left out; update it in a word processor")
        return uniform(shown or "")

    def _field_result(self, text: str, run: Node, look: Look, url: str) -> None:
        if text and not self._is_hidden(look):
            span = self._span(text, run, look, url or self.fields.url)
            span.is_equation = self._is_equation
            self._gathered.spans.append(span)
        self._is_equation = False

    def _span(self, text: str, run: Node, look: Look, url: str) -> Span:
        context = self._context
        if context.settings.hidden_text or text.isspace():
            return Span(text, look, url)
        sight = context.backdrops.sight_of(look, run)
        if sight is not Sight.SHOWN and any(map(str.isalnum, text)):
            context.warn(_DOUBTFUL if sight is Sight.DOUBTFUL else _TINY if look.is_tiny else _UNSEEN)
        return Span(text, look, url, sight is Sight.UNSEEN)

    def _write(self, span: Span) -> None:
        if span.text and self.fields.shows(span.text):
            span.url = span.url or self.fields.url
            self._gathered.spans.append(span)
