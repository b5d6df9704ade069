"""The Markdown of whole documents. After a change that is meant, `--update-golden` writes it anew."""

from pathlib import Path

import pytest

import oatmill
from tests.layout.pages import DOCUMENTS
from tests.pdfs import content_pdf

GOLDEN = Path(__file__).with_name("golden")


@pytest.mark.parametrize("document", DOCUMENTS)
def test_markdown_is_as_last_approved(document, pytestconfig):
    markdown = oatmill.extract(
        content_pdf(*document()), exports=["markdown"], strip_furniture=True
    ).markdown()
    golden = GOLDEN / f"{document.__name__}.md"
    if pytestconfig.getoption("--update-golden"):
        golden.write_text(markdown, encoding="utf-8")
    assert markdown == golden.read_text(encoding="utf-8")


def test_each_golden_file_has_a_document():
    assert {path.stem for path in GOLDEN.iterdir()} == {document.__name__ for document in DOCUMENTS}
