"""Tables whose rulings are typed."""

from tests.layout.tables.drawn import STOCK, found, head_rows, lines, rows, sheet_of, split, text

BARRED = ["Item | Unit | Count", "Oak panel | sheet | 12"]


def test_a_row_of_dashes_is_a_ruling_and_no_text():
    content = rows(STOCK, [72, 200, 300], pitch=24) + text("-" * 80, 72, 126)
    assert found(content) == [STOCK]
    assert head_rows(content) == [0]
    assert split(sheet_of(content))[1] == []


def test_dashes_away_from_a_table_stay_in_the_text():
    _, rest = split(sheet_of(rows(STOCK, [72, 200, 300]) + text("-" * 80, 72, 300)))
    assert [fragment.text for fragment in rest] == ["-" * 80]


def test_bars_part_cells_under_a_typed_ruling():
    assert found(lines([BARRED[0], "-" * 40, BARRED[1]], 72, 100)) == [STOCK[:2]]
    assert found(lines([f"| {BARRED[0]} |", "+-----+-----+", f"| {BARRED[1]} |"], 72, 100)) == [STOCK[:2]]


def test_bars_alone_part_the_phrases_of_a_footer():
    assert found(lines(BARRED, 72, 100)) == []
