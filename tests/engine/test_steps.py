"""The steps that the stack runs one by one give what the library gives."""

from oatmill import extract
from oatmill.engine.assembly import Assembly
from oatmill.engine.document import open_document, read_batch
from oatmill.options import Options
from tests.pdfs import join_pdfs, scan_pdf, text_pdf

THREE_PAGES = text_pdf([["one word"], ["two more words"], ["three"]])


def test_pages_without_time_are_handed_on_and_read_the_same(tmp_path):
    (tmp_path / "a.pdf").write_bytes(join_pdfs(THREE_PAGES, scan_pdf()))
    options, exports = Options(pages="2-4"), ["oats", "text"]
    with open_document(tmp_path / "a.pdf", options, exports) as document:
        tasks = document.read_native(deadline=0)
        assert [head.report.reason for head in document.pages.summaries.values()] == ["out_of_time"] * 3
        document.write_batch(tasks, tmp_path / "batch.pdf")
        document.read(document.read_native())
    batch = read_batch(tmp_path / "batch.pdf", tasks, options, exports)
    assert [batch.get(number) for number in (2, 3, 4)] == [document.pages.get(number) for number in (2, 3, 4)]


def test_steps_know_the_metadata_whatever_the_exports(tmp_path):
    (tmp_path / "a.pdf").write_bytes(THREE_PAGES)
    with open_document(tmp_path / "a.pdf", Options(), ["oats"]) as document:
        document.read_native()
    assert Assembly(document.info, document.pages, Options()).metadata == extract(THREE_PAGES).metadata
