"""Fill in content controls: those bound to XML as Word does on opening the file, and check boxes."""

import re
from collections.abc import Callable
from datetime import datetime

from lxml import etree

from oatmill.errors import TooLarge
from oatmill.formats.docx.check_boxes import uniform
from oatmill.formats.docx.markup import VAL, W14, Node, W, child, is_true, value
from oatmill.formats.docx.number_formats import word_date
from oatmill.formats.docx.package import MAX_XML_BYTES, DamagedPart, Package, parse
from oatmill.model.marks import TICKED, UNTICKED

_BINDINGS = (f"{W}dataBinding", "{http://schemas.microsoft.com/office/word/2012/wordml}dataBinding")
_PROPERTY_STORES = {
    "{6C3C8BC8-F283-45AE-878A-BAB7291924A1}": "coreproperties",
    "{6668398D-A668-4E3E-A5EB-62B293D839F1}": "extendedproperties",
}
# These hold pictures or other controls, and no value of their own.
_WITHOUT_VALUE = ("{*}picture", "{*}repeatingSection", "{*}group", "{*}docPartObj")
_PREFIX = re.compile(r"""xmlns:([\w.-]+)\s*=\s*["']([^"']+)["']""")
# Paths of plain steps, which are all that Word writes. Any other XPath could take any time.
_is_plain_path = re.compile(
    r"""(?://)?(?:/?@?[\w.:-]++(?:\(\))?(?:\[(?:\d+|@?[\w.:-]+\s*=\s*(?:'[^']*'|"[^"]*"))\])*+)++"""
).fullmatch


class Controls:
    def __init__(self, package: Package, warn: Callable[[str], None]) -> None:
        self._package, self._warn = package, warn
        self._stores: dict[str, Node] | None = None
        self._written = 0  # characters

    def fill_in(self, root: Node) -> None:
        """Change the text of a part's controls in place."""
        self._fill_in_bound(root)
        for box in list(root.iter(f"{W14}checkbox")):
            if (content := _content(box)) is not None:
                _tick(box, content)

    def _fill_in_bound(self, root: Node) -> None:
        for binding in list(root.iter(*_BINDINGS)):
            properties, content = binding.getparent(), _content(binding)
            if (
                properties is None
                or content is None
                or next(properties.iter(*_WITHOUT_VALUE), None) is not None
            ):
                continue
            stored = self._stored(binding)
            if stored is None or (not stored and child(properties, "showingPlcHdr") is not None):
                continue
            self._written += len(stored)
            if self._written > MAX_XML_BYTES:
                raise TooLarge(f"The DOCX's controls show more than the limit of {MAX_XML_BYTES >> 20} MB.")
            if (text := _as_shown(stored, properties)) is not None:
                _replace_text(content, text)

    def _stored(self, binding: Node) -> str | None:
        """Return the value that a control is bound to. If there is none, Word shows the saved text."""
        path = binding.get(f"{W}xpath", "").strip()
        if not _is_plain_path(path):
            self._warn(
                "a control is bound to XML by a path that was not followed, so its text may be out of date"
            )
            return None
        stores = self._load_stores()
        id = binding.get(f"{W}storeItemID", "").upper()
        prefixes = dict(_PREFIX.findall(binding.get(f"{W}prefixMappings", "")))
        for store in [stores[id]] if id in stores else stores.values():
            try:
                found = store.getroottree().xpath(path, namespaces=prefixes)
            except etree.XPathError:
                return None
            if isinstance(found, list) and found:
                return "".join(found[0].itertext()) if isinstance(found[0], Node) else str(found[0])
        return None

    def _load_stores(self) -> dict[str, Node]:
        if self._stores is None:
            package, self._stores = self._package, {}
            parts = [(id, package.related("", kind)) for id, kind in _PROPERTY_STORES.items()]
            parts += [
                ("", one.target)
                for one in package.relations(package.main).values()
                if one.kind == "customxml"
            ]
            for id, name in parts:
                try:
                    if name:
                        self._stores[id or self._id_of(name)] = package.xml(name)
                except DamagedPart:
                    self._warn("the XML that its controls show is damaged, so their text may be out of date")
        return self._stores

    def _id_of(self, name: str) -> str:
        properties = self._package.related(name, "customxmlprops")
        values = self._package.xml(properties).items() if properties else []
        return next((str(id).upper() for key, id in values if str(key).endswith("itemID")), name)


def _content(setting: Node) -> Node | None:
    """Return the content of the control that has this setting, unless it is made of other controls."""
    content = child(next(setting.iterancestors(f"{W}sdt"), None), "sdtContent")
    return None if content is None or next(content.iter(f"{W}sdt"), None) is not None else content


def _tick(box: Node, content: Node) -> None:
    """Replace a sign of the author's choice, such as a heart, with the state that it stands for."""
    sign = uniform("".join(node.text or "" for node in content.iter(f"{W}t")).strip())
    if len(sign) <= 1 and sign not in (TICKED, UNTICKED):
        checked = box.find(f"{W14}checked")
        is_ticked = checked is not None and is_true(checked.get(f"{W14}val", "1"))
        _replace_text(content, TICKED if is_ticked else UNTICKED)


def _as_shown(stored: str, properties: Node) -> str | None:
    """Return a value as its kind of control shows it, or None to keep the saved text."""
    if properties.find(f"{W14}checkbox") is not None:
        return TICKED if is_true(stored.strip().lower()) else UNTICKED
    for item in properties.iter(f"{W}listItem"):
        if item.get(f"{W}value") == stored:
            return item.get(f"{W}displayText", stored)
    if (date := child(properties, "date")) is not None:
        return _date(stored, date)
    if child(properties, "text") is None and "<pkg:package" in stored:
        return _rich_text(stored)
    return stored


def _date(stored: str, settings: Node) -> str | None:
    try:
        moment = datetime.fromisoformat(stored.strip())
    except ValueError:
        return stored
    if settings.get(f"{W}fullDate", "").startswith(moment.replace(tzinfo=None).isoformat()):
        return None
    language = child(settings, "lid")
    is_english = language is None or language.get(VAL, "en").startswith("en")
    return word_date(moment, value(settings, "dateFormat") or "", is_english)


def _rich_text(stored: str) -> str | None:
    """Return the text of a whole document that is stored as one value."""
    try:
        body = parse(stored.encode()).find(f".//{W}body")
    except DamagedPart:
        return None
    paragraphs = [] if body is None else body.iter(f"{W}p")
    return "\n".join("".join(text.text or "" for text in one.iter(f"{W}t")) for one in paragraphs).rstrip(
        "\n"
    )


def _replace_text(content: Node, text: str) -> None:
    """Put the text in the control's first run, whose look it takes."""
    saved = list(content.iter(f"{W}t", f"{W}sym"))
    if "".join("".join(node.text or "" for node in saved).split()) == "".join(text.split()) and text:
        return
    run = saved[0].getparent() if saved else None
    if run is None:
        paragraph = next(content.iter(f"{W}p"), content)
        run = etree.SubElement(paragraph, f"{W}r")
    etree.strip_elements(content, f"{W}t", f"{W}sym", f"{W}br", f"{W}cr")
    for at, line in enumerate(text.splitlines()):
        if at:
            etree.SubElement(run, f"{W}br")
        etree.SubElement(run, f"{W}t").text = line
