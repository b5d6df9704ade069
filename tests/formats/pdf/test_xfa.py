import zlib

import pytest
from pikepdf import Name

from oatmill import extract
from oatmill.engine.document import open_document, read_batch
from oatmill.limits import MAX_XFA_BYTES
from oatmill.options import Options
from tests.forms import annotated, field
from tests.pdfs import show
from tests.records import texts_of


def entry(name, caption, widget="textEdit", inner="", more=""):
    caption = f"<caption><value><text>{caption}</text></value></caption>"
    return f'<field name="{name}" {more}><ui><{widget}/></ui>{caption}{inner}</field>'


def xfa_pdf(fields, data, *widgets, dynamic=True, whole=False, head="", layout="tb"):
    template = (
        f'{head}<template xmlns="http://www.xfa.org/schema/xfa-template/3.3/">'
        f'<subform name="form" layout="{layout}">{fields}</subform></template>'
    )
    datasets = (
        '<xfa:datasets xmlns:xfa="http://www.xfa.org/schema/xfa-data/1.0/">'
        f"<xfa:data><form>{data}</form></xfa:data></xfa:datasets>"
    )

    def edit(pdf):
        def stream(text):
            return pdf.make_stream(zlib.compress(text.encode(), 1), Filter=Name.FlateDecode)

        packets = ["template", stream(template), "datasets", stream(datasets)]
        pdf.Root.AcroForm.XFA = stream(f"<xdp>{template}{datasets}</xdp>") if whole else packets
        pdf.Root.NeedsRendering = dynamic

    return annotated(*widgets, content=show("Cover"), edit=edit)


def read(*arguments, **keys):
    result = extract(xfa_pdf(*arguments, **keys))
    assert result.text().strip().split("\n\n") == texts_of(result)
    assert (result.status, len(result.warnings)) == ("done", 1)
    return texts_of(result)[1:]


@pytest.mark.parametrize("whole", [True, False])
def test_captions_and_values_follow_the_first_page(whole):
    title = "<draw><value><exData><body><p>Plot <b>lease</b></p></body></exData></value></draw>"
    fields = title + entry("plot", "Plot:") + entry("rent", "Rent") + entry("note", "Note")
    expected = ["Plot lease", "Plot: B-17", "Rent: 84.00", "Note"]
    assert read(fields, "<rent>84.00</rent><plot>B-17</plot>", whole=whole) == expected


def test_placed_fields_are_read_from_the_top():
    fields = entry("a", "Lower", more='y="1in"') + entry("a", "Upper", more='y="20mm"')
    assert read(fields, "<a>1</a><a>2</a>", layout="position") == ["Upper: 2", "Lower: 1"]


@pytest.mark.parametrize(
    ("name", "bind"), [("item", ""), ("row", '<bind match="dataRef" ref="$record.item[*]"/>')]
)
def test_repeated_subform_takes_each_group_of_data(name, bind):
    cells = entry("kind", "Kind") + entry("n", "Sacks", inner='<bind match="dataRef" ref="$.count"/>')
    rows = f'<subform name="{name}" layout="row"><occur max="-1"/>{bind}{cells}</subform>'
    data = '<item count="4"><kind>Oats</kind></item><item count="9"><kind>Rye</kind></item>'
    assert read(rows, data) == ["Kind: Oats | Sacks: 4", "Kind: Rye | Sacks: 9"]


def test_choices_read_as_they_are_shown():
    def button(name, on):
        return entry(name, name, "checkButton", f"<items><text>{on}</text></items>")

    towns = '<items><text>Millbrook</text></items><items save="1"><text>mb</text></items>'
    group = f'<exclGroup name="by">{button("Post", "p")}{button("Hand", "h")}</exclGroup>'
    fields = entry("town", "Town", "choiceList", towns) + button("Paid", "1") + group
    data = "<town>mb</town><Paid>0</Paid><by>h</by>"
    assert read(fields, data) == ["Town: Millbrook", "☐ Paid", "☐ Post", "☒ Hand"]


def test_passwords_and_hidden_fields_give_no_value():
    fields = entry("pin", "PIN", "passwordEdit") + entry("state", "State", more='presence="hidden"')
    assert read(fields, "<pin>hunter2</pin><state>7</state>") == ["PIN"]


def test_static_form_is_read_from_its_xml_only_if_its_widgets_are_empty():
    fields, data = entry("plot", "Plot") + entry("rent", "Rent"), "<plot>B-17</plot><rent/>"
    assert read(fields, data, field("plot", ""), dynamic=False) == ["Plot: B-17"]
    result = extract(xfa_pdf(fields, data, field("plot", "B-17"), dynamic=False))
    assert (texts_of(result), result.warnings) == (["Cover", "B-17"], [])


def repeated(depth):
    bind = '<occur max="-1"/><bind match="dataRef" ref="$record.a[*]"/>' + "<x/>" * 200
    return f"<subform>{bind}" * depth + "</subform>" * depth


@pytest.mark.parametrize(
    "make",
    [
        lambda: xfa_pdf("<field>", ""),
        lambda: xfa_pdf("", ""),
        lambda: xfa_pdf(entry("a", "Plot"), "<other>B-17</other>"),
        lambda: xfa_pdf(entry("a", "&x;"), "", head='<!DOCTYPE template [<!ENTITY x "oats">]>'),
        lambda: xfa_pdf(entry("a", "Plot") + f"<x>{' ' * (MAX_XFA_BYTES // 4)}</x>" * 5, ""),
        lambda: xfa_pdf(entry("a", "Plot") + repeated(8), "<a/>" * 100),
    ],
    ids=["broken", "empty", "unbound", "entities", "too large", "repeats without end"],
)
def test_dynamic_form_that_cannot_be_read_is_partial(make):
    result = extract(make(), exports="text")
    assert (result.text().strip(), result.status) == ("Cover", "partial")
    assert "XFA form" in result.warnings[0]


def test_batch_with_the_first_page_has_the_form(tmp_path):
    (tmp_path / "a.pdf").write_bytes(xfa_pdf(entry("a", "Plot") + entry("b", "Rent"), "<a>B-17</a>"))
    with open_document(tmp_path / "a.pdf", Options(), ["oats"]) as document:
        tasks = document.read_native(deadline=0)
        document.write_batch(tasks, tmp_path / "batch.pdf")
        document.read_native()
    page = read_batch(tmp_path / "batch.pdf", tasks, Options(), ["oats"]).get(1)
    assert (page, b"B-17" in page.record) == (document.pages.get(1), True)
