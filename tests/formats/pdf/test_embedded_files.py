import io

import pikepdf
import pytest
from pikepdf import Dictionary, Name

from oatmill import extract
from oatmill.model import EmbeddedFile
from tests.pdfs import content_pdf, save, show

WARNING = "1 embedded file was not read; see embedded_files in the metadata."


def in_tree(pdf, file):
    leaf = pdf.make_indirect(Dictionary(Names=["a", file]))
    leaf.Kids = [leaf]
    pdf.Root.Names = Dictionary(EmbeddedFiles=Dictionary(Kids=[leaf]))


def pinned(pdf, file):
    pdf.pages[0].Annots = [Dictionary(Subtype=Name.FileAttachment, Rect=[9, 9, 20, 20], FS=file)]


def with_document(pdf, file):
    pdf.Root.AF = [file]


def with_page(pdf, file):
    pdf.pages[0].AF = [file]


def everywhere(pdf, file):
    for attach in (in_tree, pinned, with_document, with_page):
        attach(pdf, file)


def carrying(attach, **root):
    def edit(pdf):
        stream = pdf.make_stream(b"a,b", Subtype=Name("/text/csv"), Params=Dictionary(Size=3))
        attach(pdf, pdf.make_indirect(Dictionary(F="x.csv", UF="Grüße.csv", EF=Dictionary(F=stream))))
        for key, value in root.items():
            pdf.Root[f"/{key}"] = value

    return content_pdf(show("Cover"), edit=edit)


@pytest.mark.parametrize("attach", [in_tree, pinned, with_document, with_page, everywhere])
def test_embedded_file_is_listed_once_with_a_warning(attach):
    result = extract(carrying(attach))
    assert result.metadata.embedded_files == [EmbeddedFile("Grüße.csv", 3, "text/csv")]
    assert (result.status, result.warnings) == ("done", [WARNING])


@pytest.mark.parametrize("password", [None, "oats"])
def test_warning_needs_no_metadata_export_and_sees_through_packed_objects(password):
    with pikepdf.open(io.BytesIO(carrying(pinned))) as pdf:
        packed = save(pdf, password, object_stream_mode=pikepdf.ObjectStreamMode.generate)
    assert extract(packed, exports="oats", password=password).warnings == [WARNING]


def test_portfolio_is_partial():
    result = extract(carrying(in_tree, Collection=Dictionary()))
    assert (result.status, "portfolio" in result.warnings[0], result.warnings[1:]) == (
        "partial",
        True,
        [WARNING],
    )


def test_reference_to_an_outside_file_is_no_embedded_file():
    result = extract(carrying(lambda pdf, _: pinned(pdf, Dictionary(F="outside.csv")), AF=[]))
    assert (result.metadata.embedded_files, result.warnings) == ([], [])


@pytest.mark.parametrize(("loses_page", "status"), [(False, 0), (True, 3)])
def test_portfolio_fails_the_command_only_if_a_page_is_unread(run_oatmill, tmp_path, loses_page, status):
    def attach(pdf, file):
        in_tree(pdf, file)
        if loses_page:
            pdf.add_blank_page().Contents = pdf.make_stream(b"not deflated", Filter=Name.FlateDecode)

    (tmp_path / "a.pdf").write_bytes(carrying(attach, Collection=Dictionary()))
    done = run_oatmill("extract", "a.pdf")
    assert (done.returncode, "partial: The PDF is a portfolio" in done.stderr) == (status, True)
