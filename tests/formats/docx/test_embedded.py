import oatmill
from tests.docx import (
    docx_parts,
    paragraph,
    relations,
    zipped,
)


def test_embedded_files_are_listed_with_a_warning():
    parts = docx_parts(paragraph("Body"), header="")
    parts["word/_rels/header.xml.rels"] = relations(
        ("a", "oleObject", "embeddings/Object1.bin"), ("b", "package", "lost.xlsx")
    )
    parts["word/embeddings/Object1.bin"] = b"12345"
    parts["[Content_Types].xml"] = '<Types><Default Extension="bin" ContentType="application/x-ole"/></Types>'
    metadata = oatmill.extract(zipped(parts)).metadata
    assert [(one.name, one.size, one.media_type) for one in metadata.embedded_files] == [
        ("Object1.bin", 5, "application/x-ole")
    ]
    assert metadata.warnings == ["1 embedded file was not read; see embedded_files in the metadata."]


def test_workbook_behind_a_chart_is_not_listed():
    parts = docx_parts(paragraph("Body"), chart="")
    parts["word/_rels/chart.xml.rels"] = relations(("a", "package", "embeddings/Book.xlsx"))
    parts["word/embeddings/Book.xlsx"] = b"12345"
    metadata = oatmill.extract(zipped(parts)).metadata
    assert (metadata.embedded_files, metadata.warnings) == ([], [])
