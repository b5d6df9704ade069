"""A structure tree counts where the page bears it out."""

from pikepdf import Array, Dictionary, Name

import oatmill
from oatmill.formats.pdf.tags import MAX_TAGGED_PAGES
from tests.pdfs import PROSE, content_pdf, show, show_lines


def tagged_pdf(*nodes, roles=None, blank_pages=0):
    """A node is a type, then operators that draw its text, other nodes, or a dict of attributes."""
    drawn = []

    def gather(node):
        for part in node[1:]:
            if isinstance(part, str):
                drawn.append(f"/Span <</MCID {len(drawn)}>> BDC {part} EMC ")
            elif isinstance(part, tuple):
                gather(part)

    def edit(pdf):
        page, owners = pdf.pages[0].obj, []

        def element(node, parent):
            made = pdf.make_indirect(
                Dictionary(Type=Name.StructElem, S=Name(f"/{node[0]}"), P=parent, Pg=page, K=[])
            )
            for part in node[1:]:
                if isinstance(part, dict):
                    made.A = Dictionary(O=Name.Table, **part)
                elif isinstance(part, str):
                    made.K.append(len(owners))
                    owners.append(made)
                else:
                    made.K.append(element(part, made))
            return made

        root = pdf.Root.StructTreeRoot = pdf.make_indirect(Dictionary(Type=Name.StructTreeRoot))
        root.K = element(("Document", *nodes), root)
        root.ParentTree = Dictionary(Nums=[0, Array(owners)])
        root.RoleMap = Dictionary(**{name: Name(f"/{role}") for name, role in (roles or {}).items()})
        page.StructParents, pdf.Root.MarkInfo = 0, Dictionary(Marked=True)

    gather(("Document", *nodes))
    return content_pdf("".join(drawn), *[""] * blank_pages, edit=edit)


def markdown(*nodes, **more):
    return oatmill.extract(tagged_pdf(*nodes, **more), exports=["markdown"], use_ocr=False).markdown()


TITLE, TEXT = show("Weigh the oats again", y=620), ("P", show_lines(PROSE, y=590))
ROWS = [("Grain", "Sacks"), ("Oats", "12"), ("Rye", "7"), ("Spelt", "30")]


def table(rows=ROWS, xs=(72, 110)):
    """Its columns lie so close, and its rows so far apart, that geometry finds no table."""
    return ("Table", *[
        ("TR", *[("TD" if at else "TH", show(text, x, 600 - 90 * at)) for x, text in zip(xs, row, strict=True)])
        for at, row in enumerate(rows)
    ])  # fmt: skip


def test_the_tree_makes_a_heading_of_plain_type():
    assert markdown(("H1", ("Span", TITLE)), TEXT).startswith("# Weigh the oats again")
    assert markdown(("P", TITLE), TEXT).startswith("Weigh the oats again")


def test_the_role_map_is_followed():
    assert markdown(("Rubric", TITLE), TEXT, roles={"Rubric": "H1"}).startswith("# Weigh")


def test_prose_that_is_tagged_as_a_heading_is_none():
    assert "#" not in markdown(("H1", show_lines(PROSE, y=590)))


def test_the_tree_of_a_long_file_is_not_read():
    assert markdown(("H1", TITLE), TEXT, blank_pages=MAX_TAGGED_PAGES - 1).startswith("# Weigh")
    assert markdown(("H1", TITLE), TEXT, blank_pages=MAX_TAGGED_PAGES).startswith("Weigh")


def test_items_without_markers_are_a_list_but_one_alone_is_not():
    items = [("LI", ("LBody", show(text, 90, 600 - 16 * at))) for at, text in enumerate(["Oats", "Rye"])]
    assert markdown(("L", *items)).split() == ["-", "Oats", "-", "Rye"]
    assert markdown(("L", items[0])).split() == ["Oats"]


def test_tags_give_a_table_that_geometry_misses():
    assert "| Grain | Sacks |\n| --- | --- |\n| Oats | 12 |\n| Rye | 7 |" in markdown(table())
    assert "|" not in markdown(("Sect", *table()[1:]))


def test_a_cell_spans_columns_as_its_attributes_say():
    total = ("TR", ("TD", {"ColSpan": 2}, show("All in store", 72, 240)))
    assert '<td colspan="2">All in store</td>' in markdown((*table(), total))


def test_a_table_whose_cells_lie_elsewhere_is_overruled():
    _, header, *rows = table()
    swapped = ("TR", *rows[0][:0:-1])
    assert "|" not in markdown(("Table", header, swapped, *rows[1:]))


def test_a_table_that_only_lines_up_labels_is_none():
    assert "|" not in markdown(table([("Grain", ": Oats"), ("Mill", ": Oatford"), ("Road", ": Barge")]))
