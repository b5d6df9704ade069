import pytest

import oatmill
from oatmill.formats.docx.number_formats import excel_number
from tests.docx import (
    docx,
    paragraph,
)
from tests.formats.docx.reading import text_and_warnings, texts


def points(values):
    return "".join(
        f'<c:pt idx="{at}"><c:v>{one}</c:v></c:pt>' for at, one in enumerate(values) if one is not None
    )


def words(*values):
    return f"<c:strRef><c:strCache>{points(values)}</c:strCache></c:strRef>"


def numbers(*values, code="General"):
    return (
        f"<c:numRef><c:numCache><c:formatCode>{code}</c:formatCode>{points(values)}</c:numCache></c:numRef>"
    )


def series(name, categories, values, tags=("cat", "val")):
    data = "".join(f"<c:{tag}>{one}</c:{tag}>" for tag, one in zip(tags, (categories, values), strict=True))
    return f"<c:ser><c:tx>{words(name)}</c:tx>{data}</c:ser>"


def title(text):
    return f"<c:title><c:tx><c:rich><a:p><a:r><a:t>{text}</a:t></a:r></a:p></c:rich></c:tx></c:title>"


def chart(*each_series, heading="", axes=""):
    plot = f"<c:plotArea><c:barChart>{''.join(each_series)}</c:barChart>{axes}</c:plotArea>"
    anchor = paragraph('<w:r><w:drawing><c:chart r:id="chart"/></w:drawing></w:r>')
    return docx(anchor, chart=f"<c:chart>{heading}{plot}</c:chart>")


def test_chart_gives_its_titles_and_a_table_with_gaps_in_place():
    towns = words("Hill", "River")
    axes = f"<c:catAx>{title('Branch')}</c:catAx><c:valAx>{title('Books')}</c:valAx>"
    both = (
        series("Loans", towns, numbers(4120, 2875)),
        series("Late", towns, numbers(None, 0.075, code="0.0%")),
    )
    assert oatmill.extract(chart(*both, heading=title("By branch"), axes=axes)).markdown() == (
        "By branch\n\nBooks\n\n| Branch | Loans | Late |\n| --- | --- | --- |\n"
        "| Hill | 4120 |  |\n| River | 2875 | 7.5% |\n"
    )


def test_series_with_other_categories_get_their_own_table():
    both = (
        series(name, numbers(x), numbers(y), ("xVal", "yVal")) for name, x, y in (("a", 1, 2), ("b", 3, 4))
    )
    assert [one.text for one in oatmill.extract(chart(*both)).pages[0].elements] == ["\ta\n1\t2", "\tb\n3\t4"]


def test_outer_category_holds_until_the_next():
    levels = f"<c:lvl>{points(['Q3', 'Q4', 'Q1'])}</c:lvl><c:lvl>{points([2023, None, 2024])}</c:lvl>"
    nested = f"<c:multiLvlStrRef><c:multiLvlStrCache>{levels}</c:multiLvlStrCache></c:multiLvlStrRef>"
    text, _ = text_and_warnings(chart(series("n", nested, numbers(1, 2, 3))))
    assert text == "n\n2023 Q3\t1\n2023 Q4\t2\n2024 Q1\t3"


def test_chart_without_saved_values_is_a_warning():
    assert "chart's values" in text_and_warnings(chart(series("n", words("a"), "<c:numRef/>")))[1]


def test_newer_kind_of_chart_is_preferred_to_its_picture():
    forms = '<mc:Choice><w:drawing><cx:chart r:id="chart"/></w:drawing></mc:Choice><mc:Fallback><a:blip/></mc:Fallback>'
    data = "".join(
        f'<cx:{kind}Dim><cx:lvl><cx:pt idx="0">{one}</cx:pt></cx:lvl></cx:{kind}Dim>'
        for kind, one in (("str", "Tax"), ("num", -20))
    )
    content = f'<cx:chartData><cx:data id="0">{data}</cx:data></cx:chartData><cx:series><cx:dataId val="0"/></cx:series>'
    assert texts(
        paragraph(f"<w:r><mc:AlternateContent>{forms}</mc:AlternateContent></w:r>"), chart=content
    ) == ["Tax\t-20"]


@pytest.mark.parametrize(
    ("stored", "code", "shown"),
    [
        ("4.4000000000000004", "General", "4.4"),
        ("1200", "", "1200"),
        ("1200", "0", "1200"),
        ("2.5", "0", "3"),
        ("1.5", "0.0#", "1.5"),
        ("-1234.5", '"$"#,##0.00', "-$1,234.50"),
        ("-1234", "#,##0_);[Red](#,##0)", "(1,234)"),
        ("-5", "0;[Red]0", "-5"),
        ("2500000", '0.0,,"M"', "2.5M"),
        ("12", "[$€-407] 0", "€ 12"),
        ("12345", "0.00E+00", "12345"),
        ("45415", "m/d/yyyy", "2024-05-03"),
        ("45415", "mmm-yy", "2024-05"),
        ("0.75", "h:mm", "18:00"),
        ("#N/A", "0", "#N/A"),
    ],
)
def test_value_is_shown_in_its_format(stored, code, shown):
    assert excel_number(stored, code) == shown
