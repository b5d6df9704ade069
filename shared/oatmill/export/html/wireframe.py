"""The `html` export: the viewer, and the document as JSON for it, a script element for each page."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from html import escape
from typing import Any

import msgspec

from oatmill.export.html import assembled
from oatmill.export.interface import Contents, Files
from oatmill.export.markdown import each_element
from oatmill.model import Metadata, Section
from oatmill.options import TableFormat

_decode_blocks = msgspec.json.Decoder().decode_lines


def write(contents: Contents) -> Files:
    yield write_wireframe(
        contents.metadata, contents.sections(), contents.blocks, contents.image, contents.options.table_format
    )


def write_wireframe(
    metadata: Metadata,
    sections: Iterable[Section],
    blocks_of: Callable[[int], bytes],
    image_of: Callable[[int], bytes],
    table_format: TableFormat = "auto",
) -> Iterator[bytes]:
    head, tail = assembled("wireframe.html").split("<!-- data -->")
    title = metadata.metadata.title or f"Document {metadata.sha256[:12]}"
    yield head.replace("<!-- title -->", escape(title)).encode()
    summary = {"title": title, "sha256": metadata.sha256, "words": metadata.text_words}
    yield _data("document", summary | {"warnings": metadata.warnings})
    for section in sections:
        number = section.page_number
        report = metadata.page_reports[number - 1]
        page = {
            "number": number,
            "width": round(section.width, 1),
            "height": round(section.height, 1),
            "method": report.method,
            "reason": report.reason,
            "confidence": report.confidence,
            "blocks": [_block(block) for block in _decode_blocks(blocks_of(number))],
            "elements": list(_elements(section, table_format)),
            "image": b64encode(image_of(number)).decode(),
        }
        yield _data("page", page)
    yield tail.encode()


def _block(block: dict[str, Any]) -> tuple[object, ...]:
    """Return a block without its keys, which would double the size of a long document's file."""
    box = [block["box"][side] for side in ("x", "y", "width", "height")] if "box" in block else None
    return block["id"], block["text"], box, block.get("score")


def _elements(section: Section, table_format: TableFormat) -> Iterator[dict[str, object]]:
    for element, _, markdown in each_element(section.elements, table_format):
        fields: dict[str, object] = {"kind": element.kind, "box": element.box, "text": element.text}
        yield fields if markdown == element.text else fields | {"markdown": markdown}


def _data(kind: str, value: object) -> bytes:
    # With no "<" in it, nothing that a document says can end the script element.
    text = msgspec.json.encode(value).replace(b"<", b"\\u003c")
    return b'<script type="application/json" data-oatmill="%s">%s</script>\n' % (kind.encode(), text)
