"""`make inspect`, whose script draws what layout's steps found."""

import pytest
from PIL import Image, ImageColor

from scripts import inspect_page
from tests.layout.pages import ruled_tables
from tests.pdfs import content_pdf


@pytest.fixture
def inspect(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(data, page, name="in.pdf"):
        (tmp_path / "in.pdf").write_bytes(data)
        monkeypatch.setenv("OATMILL_FILE", name)
        monkeypatch.setenv("OATMILL_PAGE", page)
        inspect_page.main()
        return tmp_path / "out" / "inspect" / f"{name}-{page}"

    return run


@pytest.mark.parametrize("turned", [0, 180])
def test_a_table_is_outlined_where_the_page_shows_it(inspect, turned):
    folder = inspect(content_pdf("", *ruled_tables(), Rotate=turned), "2")
    steps = ["fragments", "rulings", "tables", "furniture", "figures", "order", "elements"]
    assert sorted(path.stem for path in folder.iterdir()) == [
        f"{n}-{step}" for n, step in enumerate(steps, 1)
    ]
    with Image.open(folder / "3-tables.png") as picture:
        upright, scale = picture.rotate(turned), picture.height / 792
    # The right side of the first table, in points.
    across = [upright.getpixel((round(420 * scale) + step, round(210 * scale))) for step in range(-2, 3)]
    assert ImageColor.getrgb(inspect_page.ORANGE) in across


@pytest.mark.parametrize(
    ("name", "page", "message"),
    [
        ("", "1", "make inspect FILE="),
        ("in.pdf", "0", "counted from 1"),
        ("in.pdf", "two", "counted from 1"),
        ("in.pdf", "3", "There is no page 3. Choose one from 1 to 2."),
        ("in.pdf", "1", "no text to work on in page 1"),
        ("absent.pdf", "1", "[Nn]o .*file|not exist"),
    ],
)
def test_a_wrong_file_or_page_is_explained(inspect, name, page, message):
    with pytest.raises(SystemExit, match=message):
        inspect(content_pdf("", *ruled_tables()), page, name)


def test_a_file_that_is_no_pdf_is_explained(inspect):
    with pytest.raises(SystemExit, match="PDF"):
        inspect(b"Plain words.", "1")
