"""A DOCX, which is one page however long, from its items to its part."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from oatmill.engine.parts import pack
from oatmill.errors import Unreadable
from oatmill.formats.docx.document import read_docx
from oatmill.formats.docx.items import StoryElement
from oatmill.formats.docx.package import DamagedPart, Package
from oatmill.limits import OCR_PAGE_SECONDS
from oatmill.model import FURNITURE, Block, Line, PackedPage, PageReport, PageSummary, PageTask, ReadSettings


def read_page(path: Path, task: PageTask, settings: ReadSettings) -> PackedPage:
    """Unless the task is one for OCR, a document with pictures to read says that it awaits it."""
    with closing(Package(path)) as package:
        content = read_docx(package, settings.max_words)
        head = PageSummary(PageReport(task.number, "native", "docx"), warnings=tuple(content.warnings))
        scores = _add_pictures(package, content.items, head, task, settings) if settings.ocr_images else {}
    items = [item for item in content.items if item.paragraphs]
    head.words = sum(item.words for item in items)
    has_pictures = any(item.picture and item.element.kind == "picture" for item in content.items)
    if content.loss:
        head.report.method, head.report.reason = "unread", content.loss
    elif not items and not has_pictures:
        head.report.method, head.report.reason = "blank", "no_content"
    if has_pictures and not settings.ocr_images and all(item.element.kind in FURNITURE for item in items):
        head.warnings += ("it has only pictures, whose text only ocr_images reads",)
    blocks = list(_blocks(items, settings.blocks, scores)) if settings.record else []
    return pack(head, blocks, [item.element for item in items] if settings.elements else [])


def _blocks(items: Sequence[StoryElement], unit: str, scores: dict[str, float]) -> Iterator[Block]:
    for item in items:
        score = scores[item.picture.part] if item.picture else None
        for text in item.paragraphs:
            pieces = text.split() if unit == "word" else text.split("\n") if unit == "line" else [text]
            yield from ((piece, None, score) for piece in pieces if piece.strip())


def _add_pictures(
    package: Package, items: Sequence[StoryElement], head: PageSummary, task: PageTask, settings: ReadSettings
) -> dict[str, float]:
    """Give each picture its text where it is first shown. Returns OCR's confidence, by picture."""
    found = _readable_pictures(package, items, head)
    head.pictures = tuple(found)
    wanted = [item for digest, item in found.items() if task.pictures is None or digest in task.pictures]
    if not wanted or not task.ocr:
        head.awaits_ocr = bool(wanted)
        return {}

    from oatmill.formats.docx.pictures import for_ocr
    from oatmill.ocr import tesseract
    from oatmill.ocr.recognize import read_picture

    scores, deadline = {}, time.monotonic() + OCR_PAGE_SECONDS
    for item in wanted:
        assert item.picture
        try:
            reading = read_picture(*for_ocr(package, item.picture), settings.ocr_language, deadline)
        except DamagedPart:
            _warn_of_pictures(head)
            continue
        except Unreadable as error:
            head.report.method, head.report.reason = "unread", error.reason
            break
        if reading:
            item.paragraphs, scores[item.picture.part] = [reading.text], reading.confidence
            item.element.lines = [Line(" ".join(reading.text.split()))]
    head.tesseract = tesseract.version()
    return scores


def _readable_pictures(
    package: Package, items: Sequence[StoryElement], head: PageSummary
) -> dict[str, StoryElement]:
    from oatmill.formats.docx.pictures import digest

    found, seen = dict[str, StoryElement](), set[str]()
    for item in items:
        if item.picture and item.picture.part not in seen:
            seen.add(item.picture.part)
            try:
                if name := digest(package, item.picture.part):
                    found.setdefault(name, item)
            except DamagedPart:
                _warn_of_pictures(head)
    return found


def _warn_of_pictures(head: PageSummary) -> None:
    warning = "OCR left out pictures that are damaged, too large or vector drawings"
    head.warnings += (warning,) * (warning not in head.warnings)
