"""What all the stories of one document share."""

from oatmill.errors import Corrupt, UnsupportedType
from oatmill.formats.docx.markup import Node, W, child
from oatmill.formats.docx.notes import Notes
from oatmill.formats.docx.numbering import Numbering
from oatmill.formats.docx.package import DamagedPart, Package
from oatmill.formats.docx.styles import Styles
from oatmill.model import Reason


class Context:
    def __init__(self, package: Package) -> None:
        self.package = package
        self.warnings: dict[str, None] = {}  # in order, each once
        self.loss: Reason | None = None  # why some text is missing, if any is
        self.body = _body(package)
        self.settings = self._companion("settings")
        self.styles = Styles(self._companion("styles"))
        self.numbering = Numbering(self._companion("numbering"), self.styles)
        self.notes = {
            kind: Notes(kind, self._companion(f"{kind}s", True), self.settings, child(self.body, "sectPr"))
            for kind in ("footnote", "endnote")
        }

    def load(self, name: str, what: str, holds_text: bool = True) -> Node | None:
        """Return a part that the document can do without."""
        try:
            return self.package.xml(name)
        except DamagedPart:
            self.warnings[f"the part with its {what} is missing or damaged"] = None
            if holds_text:
                self.loss = Reason.DAMAGED
            return None

    def _companion(self, kind: str, holds_text: bool = False) -> Node | None:
        name = self.package.related(self.package.main, kind)
        return self.load(name, kind, holds_text) if name else None


def _body(package: Package) -> Node:
    try:
        root = package.xml(package.main)
    except DamagedPart:
        raise Corrupt("The DOCX is damaged: the part that holds its text cannot be read.") from None
    if root.tag != f"{W}document":
        raise UnsupportedType("The file is an Office package, but not a Word document.")
    body = child(root, "body")
    return root if body is None else body
