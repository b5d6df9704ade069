"""Read a DOCX, which is one page however long."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from oatmill.errors import Unreadable
from oatmill.formats.docx.document import read_docx
from oatmill.formats.docx.items import StoryElement
from oatmill.formats.docx.package import DamagedPart, Package
from oatmill.formats.scans import page_recognizer
from oatmill.model import (
    FURNITURE,
    Block,
    Line,
    Method,
    PageContent,
    PageReport,
    PageSummary,
    PageTask,
    ReadSettings,
    Reason,
)


class _Pictures(Struct):
    """What came of reading a document's pictures."""

    digests: tuple[str, ...] = ()
    awaits_ocr: bool = False
    scores: dict[str, float] = {}  # OCR's confidence, by the picture's part
    engine: str = ""
    has_unusable: bool = False
    loss: Reason | None = None


def read_content(package: Package, task: PageTask, settings: ReadSettings) -> PageContent:
    content = read_docx(package, settings)
    pictures = _read_pictures(package, content.items, task, settings) if settings.ocr_images else _Pictures()
    items = [item for item in content.items if item.paragraphs]
    has_pictures = any(item.picture and item.element.kind == "picture" for item in content.items)
    if loss := content.loss or pictures.loss:
        report = PageReport(task.number, Method.UNREAD, loss)
    elif has_pictures or any(item.recorded for item in content.items):
        report = PageReport(task.number, Method.NATIVE, Reason.DOCX)
    else:
        report = PageReport(task.number, Method.BLANK, Reason.NO_CONTENT)
    warnings = list(content.warnings)
    if pictures.has_unusable:
        warnings.append("OCR left out pictures that are damaged, too large or vector drawings")
    if has_pictures and not settings.ocr_images and all(item.element.kind in FURNITURE for item in items):
        warnings.append("it has only pictures, whose text only ocr_images reads")
    summary = PageSummary(
        report,
        words=sum(item.words for item in items),
        warnings=tuple(warnings),
        awaits_ocr=pictures.awaits_ocr,
        pictures=pictures.digests,
        ocr_engine=pictures.engine,
    )
    blocks = list(_blocks(content.items, settings.blocks, pictures.scores)) if settings.record else []
    return PageContent(summary, blocks, elements=[item.element for item in items])


def _blocks(items: Sequence[StoryElement], unit: str, scores: dict[str, float]) -> Iterator[Block]:
    for item in items:
        score = scores.get(item.picture.part) if item.picture else None
        for text in item.recorded if unit == "run" else item.paragraphs:
            pieces = text.split() if unit == "word" else text.split("\n") if unit == "line" else [text]
            yield from ((piece, None, score) for piece in pieces if piece.strip())


def _read_pictures(
    package: Package, items: Sequence[StoryElement], task: PageTask, settings: ReadSettings
) -> _Pictures:
    """Give each picture its text where it is first shown, if the task is one for OCR."""
    found, has_unusable = _readable_pictures(package, items)
    wanted = [item for digest, item in found.items() if task.pictures is None or digest in task.pictures]
    if not wanted or not task.ocr:
        return _Pictures(tuple(found), bool(wanted), has_unusable=has_unusable)

    from oatmill.formats.docx.pictures import for_ocr

    recognizer = page_recognizer(settings)
    scores, loss = {}, None
    for item in wanted:
        assert item.picture
        try:
            result = recognizer.read_picture(*for_ocr(package, item.picture))
        except DamagedPart:
            has_unusable = True
            continue
        except Unreadable as error:
            loss = error.reason
            break
        if result:
            item.paragraphs = item.recorded = [result.text]
            scores[item.picture.part] = result.confidence
            item.element.lines = [Line(" ".join(result.text.split()))]
    return _Pictures(tuple(found), False, scores, recognizer.engine_name(), has_unusable, loss)


def _readable_pictures(
    package: Package, items: Sequence[StoryElement]
) -> tuple[dict[str, StoryElement], bool]:
    """Return the pictures by digest, and whether any other is unusable."""
    from oatmill.formats.docx.pictures import digest

    found, seen, has_unusable = dict[str, StoryElement](), set[str](), False
    for item in items:
        if item.picture and item.picture.part not in seen:
            seen.add(item.picture.part)
            try:
                if name := digest(package, item.picture.part):
                    found.setdefault(name, item)
            except DamagedPart:
                has_unusable = True
    return found, has_unusable
