"""What a DOCX says of itself."""

from oatmill.formats.dates import iso_date
from oatmill.formats.docx.package import DamagedPart, Package
from oatmill.model import DocumentInfo


def add_properties(info: DocumentInfo, package: Package) -> None:
    try:
        core = _fields(package, "coreproperties")
    except DamagedPart:
        core, info.info_success = {}, False
        info.warnings.append("The document's properties could not be read: damaged.")
    try:
        application = _fields(package, "extendedproperties").get("Application")
    except DamagedPart:
        application = None
    properties = info.properties
    properties.title, properties.subject = core.get("title"), core.get("subject")
    properties.author, properties.keywords = core.get("creator"), core.get("keywords")
    properties.created, properties.modified = iso_date(core.get("created")), iso_date(core.get("modified"))
    properties.creator, info.created = application, properties.created


def _fields(package: Package, kind: str) -> dict[str, str]:
    name = package.related("", kind)
    nodes = package.xml(name) if name else ()
    texts = {str(node.tag).rpartition("}")[2]: "".join(node.itertext()).strip() for node in nodes}
    return {key: text for key, text in texts.items() if text}
