"""DOCX files for tests, from pieces of WordprocessingML."""

import io
import zipfile
from xml.sax.saxutils import escape

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
NAMESPACES = {
    "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "r": f"{OFFICE}/relationships",
    "m": f"{OFFICE}/math",
    "a": "http://schemas.openxmlformats.org/drawingml/2006/main",
    "wp": "http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing",
    "dgm": "http://schemas.openxmlformats.org/drawingml/2006/diagram",
    "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006",
    "c": "http://schemas.openxmlformats.org/drawingml/2006/chart",
    "cx": "http://schemas.microsoft.com/office/drawing/2014/chartex",
    "w14": "http://schemas.microsoft.com/office/word/2010/wordml",
    "wps": "http://schemas.microsoft.com/office/word/2010/wordprocessingShape",
    "v": "urn:schemas-microsoft-com:vml",
}
ROOTS = {"header": "hdr", "footer": "ftr"}


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def paragraph(*pieces, style=None, properties=""):
    """A piece is plain text, or XML if it starts with a tag."""
    named = f'<w:pStyle w:val="{style}"/>' if style else ""
    runs = "".join(piece if piece.startswith(("<w:", "<m:")) else run(piece) for piece in pieces)
    return f"<w:p><w:pPr>{named}{properties}</w:pPr>{runs}</w:p>"


def cell(content, properties=""):
    blocks = content if content.startswith("<w:") else paragraph(content)
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{blocks}</w:tc>"


def row(*cells, properties=""):
    inner = "".join(one if one.startswith("<w:") else cell(one) for one in cells)
    return f"<w:tr><w:trPr>{properties}</w:trPr>{inner}</w:tr>"


def table(*rows):
    return f"<w:tbl>{''.join(rows)}</w:tbl>"


def style(id, name, based_on=None, properties="", look=""):
    parent = f'<w:basedOn w:val="{based_on}"/>' if based_on else ""
    rules = f"<w:pPr>{properties}</w:pPr><w:rPr>{look}</w:rPr>"
    return f'<w:style w:styleId="{id}"><w:name w:val="{name}"/>{parent}{rules}</w:style>'


def field(instruction, result=None):
    """Without a result, the field has none saved."""
    marks = [f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")]
    code = (
        instruction
        if instruction.startswith("<w:")
        else f"<w:r><w:instrText>{escape(instruction)}</w:instrText></w:r>"
    )
    return marks[0] + code + ("" if result is None else marks[1] + run(result)) + marks[2]


def picture(id):
    return f'<w:r><w:drawing><wp:inline><a:blip r:embed="{id}"/></wp:inline></w:drawing></w:r>'


def xml(root, content):
    declared = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in NAMESPACES.items())
    return f'<?xml version="1.0" encoding="UTF-8"?><w:{root} {declared}>{content}</w:{root}>'


def relations(*entries):
    listed = "".join(
        f'<Relationship Id="{id}" Type="{OFFICE}/relationships/{kind}" Target="{escape(target)}"'
        + (' TargetMode="External"/>' if kind == "hyperlink" else "/>")
        for id, kind, target in entries
    )
    return f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{listed}</Relationships>'


def docx_parts(*blocks, links=None, images=None, **parts):
    """Each of `parts`, such as styles or header2, is the content of a part whose id is its name."""
    files = {
        "_rels/.rels": relations(("main", "officeDocument", "word/document.xml")),
        "word/document.xml": xml("document", f"<w:body>{''.join(blocks)}</w:body>"),
    }
    entries = [(id, "hyperlink", url) for id, url in (links or {}).items()]
    for id, data in (images or {}).items():
        files[f"word/media/{id}.png"] = data
        entries.append((id, "image", f"media/{id}.png"))
    for id, content in parts.items():
        kind = id.rstrip("0123456789")
        files[f"word/{id}.xml"] = xml(ROOTS.get(kind, kind), content)
        entries.append((id, kind, f"{id}.xml"))
    return files | {"word/_rels/document.xml.rels": relations(*entries)}


def zipped(files):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, 1)
    return output.getvalue()


def docx(*blocks, **parts):
    return zipped(docx_parts(*blocks, **parts))


def image_bytes(image, format="PNG"):
    output = io.BytesIO()
    image.save(output, format)
    return output.getvalue()
