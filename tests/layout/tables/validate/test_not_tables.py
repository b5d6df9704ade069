import pytest

from tests.layout.tables.drawn import (
    SENTENCES,
    across,
    box,
    down,
    found,
    grid,
    lines,
    rows,
    shade,
    stroke,
    text,
)

TITLES = ["Sowing", "Reaping", "Threshing", "Milling", "Selling"]
HEIGHTS = [40, 95, 60, 120, 80]
HEAD_AND_FOOT_RULINGS = across([80, 210], 72, 540)


def bar_chart():
    bars = "".join(
        shade(110 + 60 * at, 250 - height, 145 + 60 * at, 250)
        + text(f"{height} kg", 113 + 60 * at, 262 - height)
        for at, height in enumerate(HEIGHTS)
    )
    axis = lines(["150", "100", "50", "0"], 78, 103, leading=50) + rows([TITLES], range(104, 400, 60), y=264)
    return across([100, 150, 200, 250], 100, 400) + down([100], 100, 250) + bars + axis


def level_bar_chart():
    return down([150], 100, 200) + "".join(
        shade(150, 104 + 20 * at, 150 + 2 * size, 118 + 20 * at)
        + rows([[title, f"{size}%"]], [80, 150 + 2 * size], y=114 + 20 * at)
        for at, (title, size) in enumerate(zip(TITLES, HEIGHTS, strict=True))
    )


def line_chart():
    curve = stroke(110, 230, 200, 150) + "300 600 l 390 670 l S\n"
    labels = rows([["North", "", "South"], ["", "East", "12"], ["4", "West", ""]], [100, 200, 300], 130, 50)
    return grid([100, 200, 300, 400], [100, 150, 200, 250]) + curve + labels


PAGES = {
    "columns of text": lines(SENTENCES, 72, 100) + lines(SENTENCES, 320, 100),
    "columns between head and foot rulings": HEAD_AND_FOOT_RULINGS
    + lines(SENTENCES, 72, 100)
    + lines(SENTENCES, 320, 100),
    "columns with a ruling between": HEAD_AND_FOOT_RULINGS
    + down([300], 80, 210)
    + lines(SENTENCES, 72, 100)
    + lines(SENTENCES, 320, 100),
    "columns under a masthead": across([60, 88], 72, 540)
    + rows([["Mill News", "Number 12"]], [68, 316], y=78, head="B")
    + lines(SENTENCES, 72, 100)
    + across([115, 151], 72, 250)
    + lines(SENTENCES, 320, 100),
    "bullets": lines(["•"] * 5, 72, 100) + lines(TITLES, 100, 100),
    "numbered list": lines([f"{n}." for n in range(1, 6)], 72, 100) + lines(TITLES, 100, 100),
    "line numbers": lines(map(str, range(1, 9)), 40, 100) + lines(SENTENCES, 100, 100),
    "line numbers on the right": lines(map(str, range(1, 9)), 400, 100) + lines(SENTENCES, 100, 100),
    "contents": rows([[title, str(3 + 7 * at)] for at, title in enumerate(TITLES)], [72, 400]),
    "numbered contents": rows(
        [[f"1.{at}", title, str(3 + 7 * at)] for at, title in enumerate(TITLES)], [72, 110, 400]
    ),
    "contents of two levels": "".join(
        rows([[str(at), "Milling the oats and rye", str(9 * at)]], [72, 90, 400], y=60 * at, head="B")
        + rows([[f"{at}.1", "Sowing", str(9 * at + 1)]] * 2, [90, 120, 400], y=60 * at + 20)
        for at in range(1, 5)
    ),
    "contents with leaders": lines(
        [f"{title} {'. ' * 40}{3 + 7 * at}" for at, title in enumerate(TITLES)], 72, 100
    ),
    "framed paragraph": box(66, 86, 300, 196) + "S\n" + lines(SENTENCES, 72, 100),
    "shaded lines": "".join(shade(66, 90 + 12 * at, 300, 102 + 12 * at) for at in range(8))
    + lines(SENTENCES, 72, 100),
    "formulas": rows([["area", f"= {n}x + y", f"({n})"] for n in range(1, 6)], [150, 200, 400]),
    "addresses": lines(["Example Depot Ltd", "Unit 5, Sample Wharf", "Testport 4471"], 72, 100)
    + lines(["Invoice number: 7731", "Issued: 2031-05-08", "Terms: 30 days"], 350, 100),
    "fields": rows(
        [["From:", "The mill"], ["To:", "The depot"], ["Date:", "8 May"], ["Ref:", "4471"]], [72, 150]
    ),
    "authors": rows(
        [
            ["Ada Miller", "Ben Carter", "Cy Baker"],
            ["Mill College"] * 3,
            ["Leeds"] * 3,
            ["post@example.org"] * 3,
        ],
        [72, 220, 370],
        pitch=12,
        head="B",
    ),
    "lists side by side": rows(
        [TITLES[:3], *[[f"• {title}"] * 3 for title in TITLES]], [72, 220, 370], head="B"
    ),
    "points on axes": grid([100, 200, 300, 400], [100, 150, 200])
    + rows([["P\nx1", "Q2", "R3"], ["O4", "S5", "T6\ng2"]], [100, 200, 300], 120, 50),
    "bar chart": bar_chart(),
    "level bar chart": level_bar_chart(),
    "line chart": line_chart(),
}


@pytest.mark.parametrize("page", PAGES)
def test_no_table_is_found_in(page):
    assert found(PAGES[page]) == []
