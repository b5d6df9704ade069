"""Draw what each step of layout found on one page of a PDF. `make inspect` runs this."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from PIL import Image, ImageDraw

import oatmill
from oatmill.errors import Unreadable
from oatmill.formats.pdf.file import PdfFile
from oatmill.formats.pdf.reader import PdfReader
from oatmill.formats.pdf.render import render
from oatmill.geometry import PER_MILLE, Box, Matrix, Rect, scaling, transform, union
from oatmill.layout.arrange import PageLayout, lay_out
from oatmill.layout.tables.rulings import sheet_to_rulings
from oatmill.model import FURNITURE, Element, PageTask, ReadSettings, Sheet

USAGE = "Name an unlocked PDF and a page, counted from 1: make inspect FILE=report.pdf PAGE=3"
LONGEST_SIDE_PIXELS = 1400
# The page is faded by this share, so that the marks stand out.
FADE = 0.4
# Running heads and heading levels are learnt from this many pages on either side.
NEIGHBOUR_PAGES = 5
RED, BLUE, GREEN, ORANGE, PURPLE = "#d62728", "#1f5fd0", "#1a8a2e", "#d96f00", "#8e3fc0"
KIND_COLOURS = {"heading": RED, "paragraph": BLUE, "list_item": GREEN, "table": ORANGE}


class CannotInspect(Exception):
    """Its message says what is wrong, and what to do."""


class Mark(NamedTuple):
    rect: Rect  # in thousandths of the displayed page
    colour: str
    label: str = ""


def inspect_page(path: Path, number: int, folder: Path) -> list[Path]:
    """Write a picture for each step into `folder`, and return their paths."""
    elements = _finished_elements(path, number)
    sheet, picture = _sheet_and_picture(path, number)
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for at, (step, marks) in enumerate(marks_by_step(sheet, elements).items(), 1):
        paths.append(folder / f"{at}-{step}.png")
        _draw(picture, marks).save(paths[-1])
    return paths


def marks_by_step(sheet: Sheet, elements: list[Element]) -> dict[str, list[Mark]]:
    layout = lay_out(sheet, multicolumn=True)

    def placed(marks: Iterable[Mark]) -> list[Mark]:
        return [_moved(mark, sheet.to_per_mille) for mark in marks]

    return {
        "fragments": placed(Mark(f.rect, RED if f.bold else BLUE) for f in layout.fragments),
        "rulings": placed(_rulings(sheet)),
        "tables": list(_tables(sheet, layout)),
        "furniture": placed(Mark(p.rect, PURPLE, p.kind) for p in layout.passages if p.kind in FURNITURE),
        "figures": placed(_figures(sheet, layout)),
        "order": placed(_flows(layout)),
        "elements": [_element(at, e, e.box) for at, e in enumerate(elements, 1) if e.box],
    }


def _finished_elements(path: Path, number: int) -> list[Element]:
    """Workers read the file first, so that a bad one fails there, with the library's own error."""
    pages = f"{max(number - NEIGHBOUR_PAGES, 1)}-{number + NEIGHBOUR_PAGES}"
    page_count = oatmill.extract(path, exports=["metadata"], pages="1", use_ocr=False).metadata.pages
    if number > page_count:
        raise CannotInspect(f"There is no page {number}. Choose one from 1 to {page_count}.")
    result = oatmill.extract(path, exports=["document"], pages=pages)
    (page,) = (page for page in result.pages if page.number == number)
    if not any(element.box for element in page.elements):
        raise CannotInspect(f"Layout has no text to work on in page {number} ({page.reason}). {USAGE}")
    return page.elements


def _sheet_and_picture(path: Path, number: int) -> tuple[Sheet, Image.Image]:
    """Return what the reader hands to layout, with OCR if need be, and the page as displayed."""
    settings = ReadSettings()
    with TemporaryDirectory() as folder:
        reader, _ = PdfReader.describe(path, (), Path(folder, "repaired.pdf"), settings)
        with closing(reader):
            sheet = reader.read_page(PageTask(number, ocr=True), settings).sheet
        assert sheet, "a page with placed elements has a sheet"
        with closing(PdfFile(Path(reader.source.path))) as file, file.page(number) as page:
            picture = render(page, 72 * LONGEST_SIDE_PIXELS / max(page.width, page.height, 1), preview=True)
    return sheet, picture


def _rulings(sheet: Sheet) -> list[Mark]:
    rulings = sheet_to_rulings(sheet)
    return [
        *(Mark(rect, ORANGE) for rect, _ in sheet.shades),
        *(Mark(rect, GREEN) for rect in (*sheet.curves, *sheet.dots)),
        *(Mark((left, y, right, y), RED) for y, left, right in rulings.horizontal),
        *(Mark((x, top, x, bottom), BLUE) for x, top, bottom in rulings.vertical),
    ]


def _tables(sheet: Sheet, layout: PageLayout) -> Iterator[Mark]:
    for passage in layout.passages:
        if not passage.table:
            continue
        to_per_mille = passage.to_per_mille or sheet.to_per_mille
        yield _moved(Mark(passage.table.rect, ORANGE), to_per_mille)
        for cell in passage.table.cells:
            if cell.fragments:
                span = f" {cell.row_span}x{cell.column_span}" if cell.row_span * cell.column_span > 1 else ""
                rect = union(fragment.rect for fragment in cell.fragments)
                mark = Mark(rect, RED if cell.header else BLUE, f"{cell.row},{cell.column}{span}")
                yield _moved(mark, to_per_mille)


def _figures(sheet: Sheet, layout: PageLayout) -> list[Mark]:
    return [
        *(Mark(picture.rect, GREEN) for picture in sheet.pictures),
        *(Mark(line.rect, BLUE) for figure in layout.figures for line in figure.lines),
        *(Mark(figure.rect, RED, "figure") for figure in layout.figures),
    ]


def _flows(layout: PageLayout) -> list[Mark]:
    colours = cycle((RED, BLUE, GREEN, ORANGE, PURPLE))
    return [
        Mark(union(item.rect for item in flow), next(colours), str(at))
        for at, flow in enumerate(layout.flows, 1)
    ]


def _element(position: int, element: Element, box: Box) -> Mark:
    x, y, width, height = box
    label = f"{position} {element.kind}" + (f" {element.level}" if element.level else "")
    return Mark((x, y, x + width, y + height), KIND_COLOURS.get(element.kind, PURPLE), label)


def _moved(mark: Mark, matrix: Matrix) -> Mark:
    return mark._replace(rect=transform(mark.rect, matrix))


def _draw(page: Image.Image, marks: list[Mark]) -> Image.Image:
    picture = Image.blend(page, Image.new("RGB", page.size, "white"), FADE)
    pen = ImageDraw.Draw(picture)
    to_pixels = scaling(page.width / PER_MILLE, page.height / PER_MILLE)
    for rect, colour, label in (_moved(mark, to_pixels) for mark in marks):
        pen.rectangle(rect, outline=colour)
        if label:
            corner = (rect[0], rect[1] - 1)
            pen.rectangle(pen.textbbox(corner, label, anchor="lb"), fill=colour)
            pen.text(corner, label, fill="white", anchor="lb")
    return picture


def main() -> None:
    name, page = os.environ.get("OATMILL_FILE"), os.environ.get("OATMILL_PAGE") or "1"
    if not name or not page.isdecimal() or int(page) < 1:
        sys.exit(USAGE)
    path = Path(name).expanduser()
    try:
        print(*inspect_page(path, int(page), Path("out", "inspect", f"{path.name}-{page}")), sep="\n")
    except oatmill.OatmillError as error:
        sys.exit(f"{error.message} {USAGE}")
    except Unreadable as error:
        sys.exit(f"Page {page} cannot be drawn ({error}). Choose another page.")
    except CannotInspect as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
