import csv
import io
import sys

import pytest

import oatmill
from oatmill.export.markdown import write_markdown
from oatmill.export.tables import Table, read_tables
from tests.docx import docx, paragraph, row
from tests.docx import table as docx_table
from tests.elements import sections, table

LEVELS = sections(
    table(
        [
            [{"text": "Farm", "row_span": 2}, {"text": "Sacks", "column_span": 2}, None],
            [None, "2023", "2024"],
            [{"text": "North", "row_span": 2}, "5", "6"],
            [None, {"text": "11", "column_span": 2}, None],
        ],
        header_rows=2,
    )
)
NAMES, BODY = ["Farm", "Sacks 2023", "Sacks 2024"], [["North", "5", "6"], ["", "11", ""]]
STOCK = docx_table(row("Grain", "Sacks"), row("Oats, rolled", "12"))


def test_header_s_levels_are_joined_and_a_spanning_value_counts_once():
    assert list(read_tables(LEVELS)) == [Table([1], None, NAMES, BODY)]


def test_table_format_chooses_the_markup():
    assert "".join(write_markdown(LEVELS, table_format="pipe")).splitlines() == [
        f"| {' | '.join(cells)} |" for cells in (NAMES, ["---"] * 3, *BODY)
    ]
    assert "".join(write_markdown(LEVELS)).startswith("<table>")
    result = oatmill.extract(docx(STOCK), table_format="HTML")
    assert result.markdown().startswith("<table>\n<tr><th>Grain</th>")
    assert result.document().markdown(table_format="html") == result.markdown()
    with pytest.raises(oatmill.OatmillError, match="Did you mean 'pipe'"):
        result.document().markdown(table_format="pipes")


def test_csv_has_a_numbered_file_for_each_table():
    result = oatmill.extract(
        docx(paragraph("Table 1: Stock"), STOCK, paragraph("And"), docx_table(row("a", "1")))
    )
    assert result.export("csv") == {
        ".table.1.csv": b'Grain,Sacks\n"Oats, rolled",12\n',
        ".table.2.csv": b"a,1\n",
    }
    assert [one.to_csv().encode() for one in result.tables] == list(result.export("csv").values())
    assert [one.caption for one in result.tables] == ["Table 1: Stock", None]
    assert oatmill.extract(docx(paragraph("Oats"))).export("csv") == {}


def as_read(text):
    ((first, second),) = csv.reader(io.StringIO(Table([1], None, [], [[text, "x"]]).to_csv()))
    assert second == "x"
    return first


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "＝1+1", "-5 kg", "+44 20 7946", "--A1"])
def test_cell_that_would_run_as_a_formula_stays_text(text):
    assert as_read(text) == f"'{text}"


@pytest.mark.parametrize(
    "text", ["-5", "+3.5%", "-1,204.50", "-$7", "-1 204,5 €", "-.5", "-", "a=b", 'a "b"\nc']
)
def test_number_or_harmless_text_is_left_alone(text):
    assert as_read(text) == text


def test_minus_sign_becomes_the_one_that_spreadsheets_read():
    assert as_read("−5") == "-5"


def test_data_frame_has_the_header_as_columns_and_the_cells_as_printed():
    frame = Table([1], None, ["Code", "Sum"], [["007", "=1"]]).to_pandas()
    assert frame.to_dict("records") == [{"Code": "007", "Sum": "=1"}]
    assert Table([1], None, [], BODY).to_pandas().shape == (2, 3)


def test_missing_pandas_is_named_with_its_remedy(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ImportError, match="pip install pandas"):
        Table([1], None, NAMES, BODY).to_pandas()
