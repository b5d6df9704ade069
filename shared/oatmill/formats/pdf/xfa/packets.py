"""Find an XFA form's template and data in the file, and parse them within bounds."""

from typing import Any

from lxml import etree
from pikepdf import Dictionary, Stream, settings

from oatmill.formats.pdf.entries import as_text, entry, items
from oatmill.formats.pdf.rich_text import parse_xml, tag_of
from oatmill.formats.pdf.structure import DAMAGE, Structure
from oatmill.formats.pdf.xfa.template import Template, TooComplex
from oatmill.limits import MAX_XFA_BYTES

_WANTED = ("template", "datasets")


def read_form(structure: Structure, *, is_dynamic: bool) -> list[str] | None:
    """Return the form's paragraphs, or None if they cannot be read.

    A static form's pages show all of it, unless a program filled in the XML and not the widgets.
    """
    try:
        form = structure.pdf.Root.AcroForm
        if not is_dynamic and _has_value(items(entry(form, "/Fields"))):
            return []
        packets = _packets(form.XFA)
        data = packets["datasets"].find("{*}data") if "datasets" in packets else None
        template = Template(packets["template"], data)
        paragraphs = template.paragraphs(only_filled=not is_dynamic)
    except (*DAMAGE, TooComplex):
        return None
    return None if is_dynamic and (not paragraphs or template.has_missed_data) else paragraphs


def _has_value(fields: list[Any]) -> bool:
    seen = set[tuple[int, int]]()
    while fields:
        field = fields.pop()
        if isinstance(field, Dictionary) and not (field.is_indirect and field.objgen in seen):
            if as_text(entry(field, "/V")).strip() not in ("", "Off"):
                return True
            seen.add(field.objgen)
            fields += items(entry(field, "/Kids"))
    return False


def _packets(xfa: Any) -> dict[str, etree._Element]:
    """Return the packets by name. They are in one stream, or in one each after their names."""
    listed = items(xfa)
    named = {as_text(name): stream for name, stream in zip(listed[::2], listed[1::2], strict=False)}
    roots = [_parse(named[name]) for name in _WANTED if name in named] if named else list(_parse(xfa))
    return {tag_of(root): root for root in roots}


def _parse(stream: Stream) -> etree._Element:
    before = settings.set_qpdf_limits(flate_max_memory=MAX_XFA_BYTES, run_length_max_memory=MAX_XFA_BYTES)
    try:
        data = stream.read_bytes()
    finally:
        settings.set_qpdf_limits(**before)  # type: ignore[arg-type]
    if len(data) > MAX_XFA_BYTES or (root := parse_xml(data)) is None:
        raise ValueError("The packet is too large, or not XML.")
    return root
