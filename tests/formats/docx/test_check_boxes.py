import pytest

from tests.docx import (
    cell,
    docx,
    field,
    paragraph,
    row,
    run,
    table,
)
from tests.formats.docx.reading import text_and_warnings, texts


def control(checked, content):
    box = f'<w14:checkbox><w14:checked w14:val="{checked}"/></w14:checkbox>'
    return f"<w:sdt><w:sdtPr>{box}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def test_control_reads_as_its_state_whatever_sign_it_is_drawn_with():
    tick = '<w:r><w:sym w:font="Wingdings" w:char="F0FC"/></w:r>'
    in_line = paragraph(control(1, tick), "Tea ", control(0, run("○")), " Milk")
    assert texts(in_line, table(row(control(1, cell("♥")), "Oats"))) == ["☒ Tea ☐ Milk", "☒\tOats"]


def test_form_box_is_written_once_even_if_a_result_is_saved():
    data = '<w:ffData><w:checkBox><w:default w:val="1"/></w:checkBox></w:ffData>'
    box = field("FORMCHECKBOX", "☐").replace('"begin"/>', f'"begin">{data}</w:fldChar>')
    assert text_and_warnings(docx(paragraph(box, "Tea"))) == ("☒ Tea", "")
    assert texts(paragraph(box.replace('"end"', '"lost"'), "Tea"), paragraph("Milk")) == ["☒ Tea", "Milk"]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Do you smoke? Yes ☐ No ☒", "Do you smoke? ☐ Yes ☒ No"),
        ("I agree ☑", "☒ I agree"),
        ("Do you smoke? ☐ Yes ☒ No", "Do you smoke? ☐ Yes ☒ No"),
        ("Colour: ☐ red ☐", "Colour: ☐ red ☐"),
        ("Mark the ☐ with a cross", "Mark the ☐ with a cross"),
    ],
)
def test_box_comes_before_its_label(typed, read):
    assert texts(paragraph(typed)) == [read]


def test_activex_control_is_a_warning():
    data = docx(paragraph("Tea", '<w:r><w:object><w:control r:id="one"/></w:object></w:r>'))
    assert "ActiveX" in text_and_warnings(data)[1]
