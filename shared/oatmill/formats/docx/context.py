"""What all the stories of one document share."""

from oatmill.errors import Corrupt, UnsupportedType
from oatmill.formats.docx.backdrops import Backdrops
from oatmill.formats.docx.controls import Controls
from oatmill.formats.docx.field_results import FieldResults
from oatmill.formats.docx.fonts import Fonts
from oatmill.formats.docx.markup import Node, W, child
from oatmill.formats.docx.notes import Notes
from oatmill.formats.docx.numbering import Numbering
from oatmill.formats.docx.package import DamagedPart, Package
from oatmill.formats.docx.styles import Styles
from oatmill.formats.docx.theme import Theme
from oatmill.model import ReadSettings, Reason


class Context:
    def __init__(self, package: Package, settings: ReadSettings) -> None:
        self.package, self.settings = package, settings
        self.warnings: dict[str, None] = {}  # in order, each once
        self.loss: Reason | None = None  # why some text is missing, if any is
        self._loaded: set[str] = set()
        self._controls = Controls(package, self.warn)
        self.body = _body(package)
        self._controls.fill_in(self.body)
        self.preferences = self._companion("settings")
        theme = Theme(self._hints("theme"), self.preferences)
        self.fonts = Fonts(self._hints("fonttable"), self.warn)
        self.styles = Styles(self._companion("styles"), theme)
        self.backdrops = Backdrops(self.body, self.preferences, self.styles, theme)
        self.numbering = Numbering(self._companion("numbering"), self.styles, self.fonts, self.warn)
        self.field_results = FieldResults(self.numbering, self.fonts.draw)
        self.notes = {
            kind: Notes(kind, self._companion(f"{kind}s", True), self.preferences, child(self.body, "sectPr"))
            for kind in ("footnote", "endnote")
        }
        comments = self._companion("comments", True) if settings.comments else None
        self.comments = {} if comments is None else {node.get(f"{W}id"): node for node in comments}

    def warn(self, warning: str) -> None:
        self.warnings[warning] = None

    def load(self, name: str, what: str, holds_text: bool = True) -> Node | None:
        """Return a part that the document can do without."""
        try:
            root = self.package.xml(name)
        except DamagedPart:
            self.warn(f"the part with its {what} is missing or damaged")
            if holds_text:
                self.loss = Reason.DAMAGED
            return None
        self._controls.fill_in(root)
        return root

    def load_once(self, name: str, what: str) -> Node | None:
        """Return a part only the first time, so that one that refers to itself comes to an end."""
        if name in self._loaded:
            return None
        self._loaded.add(name)
        return self.load(name, what)

    def _companion(self, kind: str, holds_text: bool = False) -> Node | None:
        name = self.package.related(self.package.main, kind)
        return self.load(name, kind, holds_text) if name else None

    def _hints(self, kind: str) -> Node | None:
        """Return a part whose loss needs no warning, since the text's own properties say nearly as much."""
        try:
            return self.package.xml(self.package.related(self.package.main, kind) or "")
        except DamagedPart:
            return None


def _body(package: Package) -> Node:
    try:
        root = package.xml(package.main)
    except DamagedPart:
        raise Corrupt("The DOCX is damaged: the part that holds its text cannot be read.") from None
    if root.tag != f"{W}document":
        raise UnsupportedType("The file is an Office package, but not a Word document.")
    body = child(root, "body")
    return root if body is None else body
