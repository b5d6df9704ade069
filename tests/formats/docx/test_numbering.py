import pytest

import oatmill
from oatmill.formats.docx.numerals import spell
from tests.docx import docx, paragraph, style


def level(at, form, pattern, more=""):
    rules = f'<w:start w:val="1"/><w:numFmt w:val="{form}"/><w:lvlText w:val="{pattern}"/>{more}'
    return f'<w:lvl w:ilvl="{at}">{rules}</w:lvl>'


def definition(id, *levels):
    return f'<w:abstractNum w:abstractNumId="{id}">{"".join(levels)}</w:abstractNum>{instance(id, id)}'


def instance(id, of, overrides=""):
    return f'<w:num w:numId="{id}"><w:abstractNumId w:val="{of}"/>{overrides}</w:num>'


def listed(id, at=0):
    return f'<w:numPr><w:ilvl w:val="{at}"/><w:numId w:val="{id}"/></w:numPr>'


def labels(numbering, *items, styles=""):
    """An item is a list and a level, or a paragraph."""
    blocks = (item if isinstance(item, str) else paragraph("x", properties=listed(*item)) for item in items)
    result = oatmill.extract(docx(*blocks, numbering=numbering, styles=styles))
    return [element.text.removesuffix("x").strip() for element in result.pages[0].elements]


CLAUSES = definition(
    1, level(0, "decimal", "%1."), level(1, "decimal", "%1.%2"), level(2, "lowerLetter", "(%3)")
)


def test_deeper_levels_restart_and_skipped_ones_count():
    items = [(1, at) for at in (1, 2, 2, 1, 0, 2)]
    assert labels(CLAUSES, *items) == ["1.1", "(a)", "(b)", "1.2", "2.", "(a)"]


def test_lists_of_one_definition_share_a_count_until_one_restarts_it():
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'
    numbering = CLAUSES + instance(2, 1) + instance(3, 1, restart)
    assert labels(numbering, (1,), (2,), (3,), (3,), (1,)) == ["1.", "2.", "7.", "8.", "9."]


def test_legal_numbering_and_a_level_that_never_restarts():
    section = level(1, "decimalZero", "Section %1.%2", '<w:isLgl/><w:lvlRestart w:val="0"/>')
    numbering = definition(1, level(0, "upperRoman", "Article %1"), section)
    assert labels(numbering, *[(1, 0), (1, 1)] * 2) == [
        "Article I",
        "Section 1.01",
        "Article II",
        "Section 2.02",
    ]


def test_number_comes_through_styles_unless_the_paragraph_turns_it_off():
    linked = definition(2, '<w:numStyleLink w:val="Outline"/>')
    levels = level(0, "decimal", "%1"), level(1, "decimal", "%1.%2", '<w:pStyle w:val="Sub"/>')
    by_style = style("Sub", "Sub", properties='<w:numPr><w:numId w:val="2"/></w:numPr>')
    items = paragraph("x", style="Sub"), paragraph("x", style="Sub", properties=listed(0)), (1, 1)
    styles = by_style + style("Outline", "Outline", properties=listed(1))
    assert labels(definition(1, *levels) + linked, *items, styles=styles) == ["1.1", "", "1.2"]


def test_empty_paragraph_takes_a_number_and_a_deleted_one_does_not():
    empty, deleted = (paragraph(properties=listed(1) + mark) for mark in ("", "<w:rPr><w:del/></w:rPr>"))
    assert labels(CLAUSES, (1,), empty, deleted, (1,)) == ["1.", "3."]


def test_empty_paragraph_that_only_holds_a_section_break_takes_no_number():
    ends_section = listed(1) + "<w:sectPr/>"
    items = (1,), paragraph(properties=ends_section), paragraph("x", properties=ends_section), (1,)
    assert labels(CLAUSES, *items) == ["1.", "2.", "3."]


def test_custom_format_is_preferred_to_its_fallback():
    custom = '<mc:Choice><w:numFmt w:val="custom" w:format="0001, 0002, 0003, ..."/></mc:Choice>'
    forms = f'<mc:AlternateContent>{custom}<mc:Fallback><w:numFmt w:val="decimal"/></mc:Fallback></mc:AlternateContent>'
    numbering = definition(1, level(0, "decimal", "[%1]").replace('<w:numFmt w:val="decimal"/>', forms))
    assert labels(numbering, (1,), (1,)) == ["[0001]", "[0002]"]


@pytest.mark.parametrize(("form", "count"), [("bahtText", 1), ("thaiLetters", 0)])
def test_unknown_format_is_a_warning(form, count):
    data = docx(paragraph("x", properties=listed(1)), numbering=definition(1, level(0, form, "%1")))
    assert sum("format" in warning for warning in oatmill.extract(data).metadata.warnings) == count


@pytest.mark.parametrize(("sign", "label"), [("\uf0a8", "☐"), ("\uf0fe", "☒"), ("☐", "☐"), ("\uf0a7", "•")])
def test_bullet_that_is_a_check_box_keeps_its_state(sign, label):
    font = '<w:rPr><w:rFonts w:ascii="Wingdings" w:hAnsi="Wingdings"/></w:rPr>'
    assert labels(definition(1, level(0, "bullet", sign, font)), (1,)) == [label]


def test_bullets_of_symbol_fonts_nest_in_markdown():
    numbering = definition(1, level(0, "bullet", "\uf0b7"), level(1, "bullet", "o"))
    data = docx(*(paragraph("x", properties=listed(1, at)) for at in (0, 1, 0)), numbering=numbering)
    assert oatmill.extract(data).markdown() == "- x\n  - x\n- x\n"


@pytest.mark.parametrize(
    ("count", "form", "text"),
    [
        (28, "lowerLetter", "bb"),
        (1994, "upperRoman", "MCMXCIV"),
        (22, "ordinal", "22nd"),
        (12, "ordinalText", "Twelfth"),
        (40, "ordinalText", "Fortieth"),
        (21, "cardinalText", "Twenty-one"),
        (12, "chineseCounting", "十二"),
        (105, "chineseCountingThousand", "一百〇五"),
        (110, "japaneseCounting", "百十"),
        (12, "chineseLegalSimplified", "壹拾贰"),
        (21, "koreanCounting", "이십일"),
        (15, "hebrew1", "טו"),
        (23, "hebrew1", "כג"),
        (3, "thaiLetters", "ค"),
        (11, "ideographZodiacTraditional", "甲戌"),
        (11, "α, β, γ, ...", "ια"),
        (12, "001, 002, 003, ...", "012"),
        (12, "١, ٢, ٣, ...", "١٢"),
        (4, "а, б, в, ...", "г"),
        (21, "decimalEnclosedCircle", "21"),
        (3, "decimalEnclosedCircle", "③"),
        (10**9, "lowerRoman", "1000000000"),
    ],
)
def test_number_is_spelled_in_its_format(count, form, text):
    assert spell(count, form) == text
