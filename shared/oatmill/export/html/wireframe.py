"""The `html` export: the viewer, and the document as JSON for it, a script element for each page.

`viewer/document.js` reads this data, and that of earlier releases. Blocks, lines and cells are arrays,
because their keys would double the size of a long document's file.
"""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from html import escape
from itertools import chain
from typing import Any

import msgspec

from oatmill.export.escaping import inline
from oatmill.export.grid import to_rows
from oatmill.export.html import assembled
from oatmill.export.interface import Contents, Files
from oatmill.export.markdown import each_element
from oatmill.geometry import Box, union
from oatmill.model import Cell, Element, Line, Section
from oatmill.model.strikes import unmarked

_decode_blocks = msgspec.json.Decoder().decode_lines


def write(contents: Contents) -> Files:
    yield _pieces(contents)


def _pieces(contents: Contents) -> Iterator[bytes]:
    metadata = contents.metadata
    head, tail = assembled("wireframe.html").split("<!-- data -->")
    title = metadata.metadata.title or f"Document {metadata.sha256[:12]}"
    yield head.replace("<!-- title -->", escape(title)).encode()
    summary = {
        "title": title,
        "sha256": metadata.sha256,
        "words": metadata.text_words,
        "status": metadata.status,
        "warnings": metadata.warnings,
        "disagreements": metadata.disagreements,
    }
    yield _data("document", summary)
    for section in contents.sections():
        yield _data("page", _page(section, contents))
    yield tail.encode()


def _page(section: Section, contents: Contents) -> dict[str, object]:
    number = section.page_number
    report = contents.metadata.page_reports[number - 1]
    elements = each_element(section.elements, contents.options.table_format)
    return {
        "number": number,
        "width": round(section.width, 1),
        "height": round(section.height, 1),
        "method": report.method,
        "reason": report.reason,
        "confidence": report.confidence,
        "unread_boxes": report.unread_boxes,
        "blocks": [_block(block) for block in _decode_blocks(contents.blocks(number))],
        "elements": [_element(element, markdown) for element, _, markdown in elements],
        "fields": contents.fields(number),
        "image": b64encode(contents.image(number)).decode(),
    }


def _block(block: dict[str, Any]) -> tuple[object, ...]:
    box = [block["box"][side] for side in ("x", "y", "width", "height")] if "box" in block else None
    return block["id"], block["text"], box, block.get("score")


def _element(element: Element, markdown: str) -> dict[str, object]:
    shown: dict[str, object] = {"kind": element.kind, "box": element.box}
    if element.cells:
        cells = [_cell(cell) for cell in chain.from_iterable(to_rows(element.cells))]
        return shown | {"markdown": markdown, "cells": cells, "continues": element.continues}
    shown |= {"text": element.text, "lines": [(len(line.text), line.box) for line in element.lines]}
    return shown if markdown == element.text else shown | {"markdown": markdown}


def _cell(cell: Cell) -> tuple[object, ...]:
    place = cell.row, cell.column, cell.row_span, cell.column_span
    return *place, int(cell.header), inline(*unmarked(cell)).strip(), _around(cell.lines)


def _around(lines: Sequence[Line]) -> Box | None:
    boxes = [line.box for line in lines if line.box]
    if not boxes:
        return None
    left, top, right, bottom = map(int, union((x, y, x + width, y + height) for x, y, width, height in boxes))
    return left, top, right - left, bottom - top


def _data(kind: str, value: object) -> bytes:
    # With no "<" in it, nothing that a document says can end the script element.
    text = msgspec.json.encode(value).replace(b"<", b"\\u003c")
    return b'<script type="application/json" data-oatmill="%s">%s</script>\n' % (kind.encode(), text)
