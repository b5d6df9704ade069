import pytest

from tests.docx import (
    docx_parts,
    paragraph,
    relations,
    run,
    zipped,
)
from tests.formats.docx.reading import text_and_warnings

STORE = "{11111111-2222-3333-4444-555555555555}"
DATA = """<bill xmlns="urn:bill" paid="true"><total>9,750.00</total><unit>kg</unit><note/>
<due>2024-05-03T00:00:00Z</due><to>Mill
Lane</to></bill>"""


def read(path, settings="<w:text/>", saved="stale", data=DATA):
    binding = (
        f"""<w:dataBinding w:prefixMappings="xmlns:b='urn:bill'" w:xpath="{path}" w:storeItemID="{STORE}"/>"""
    )
    content = run(saved[:2]) + run(saved[2:])
    control = f"<w:sdt><w:sdtPr>{binding}{settings}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"
    parts = docx_parts(paragraph("(", control, ")"), customXml1="", customXml2="")
    parts["word/customXml1.xml"], parts["word/customXml2.xml"] = DATA.replace("9,750", "1"), data
    parts["word/_rels/customXml2.xml.rels"] = relations(("id", "customXmlProps", "props.xml"))
    parts["word/props.xml"] = f'<datastoreItem itemID="{STORE}"/>'
    return text_and_warnings(zipped(parts))


@pytest.mark.parametrize(
    ("path", "settings", "text"),
    [
        ("/b:bill[1]/b:total[1]", "<w:text/>", "9,750.00"),
        ("/b:bill/b:to", "<w:text/>", "Mill\nLane"),
        ("/b:bill/@paid", "<w14:checkbox/>", "☒"),
        (
            "/b:bill/b:unit",
            '<w:dropDownList><w:listItem w:value="kg" w:displayText="Kilos"/></w:dropDownList>',
            "Kilos",
        ),
        ("/b:bill/b:due", '<w:date><w:dateFormat w:val="ddd d MMMM yyyy"/></w:date>', "Fri 3 May 2024"),
        (
            "/b:bill/b:due",
            '<w:date><w:dateFormat w:val="d MMMM"/><w:lid w:val="de-DE"/></w:date>',
            "2024-05-03",
        ),
        ("/b:bill/b:note", "<w:text/>", ""),
    ],
)
def test_bound_control_shows_its_xml(path, settings, text):
    assert read(path, settings) == (f"({text})", "")


@pytest.mark.parametrize(
    ("path", "settings"),
    [
        ("/b:bill/b:missing", "<w:text/>"),
        ("/unknown:bill", "<w:text/>"),
        ("/b:bill/b:note", "<w:showingPlcHdr/>"),
        ("/b:bill/b:total", "<w:picture/>"),
        ("/b:bill/b:due", '<w:date w:fullDate="2024-05-03T00:00:00Z"/>'),
    ],
)
def test_saved_text_stays_where_word_would_show_it(path, settings):
    assert read(path, settings) == ("(stale)", "")


def test_path_that_could_take_any_time_is_not_followed():
    text, warnings = read("//*[count(//*[count(//*)])]")
    assert (text, "out of date" in warnings) == ("(stale)", True)


def test_damaged_xml_is_a_warning():
    assert "out of date" in read("/b:bill/b:total", data="<bill")[1]
