import pytest

from tests.pdfs import content_pdf, join_pdfs, show_lines, text_pdf

LEFT, RIGHT = ([f"{side} words fill this line number {n}" for n in range(30)] for side in ("left", "right"))


@pytest.mark.parametrize("route", ["/extract", "/extract-with-tags"])
def test_columns_that_the_default_interleaves_are_warned_of(call, route):
    def warnings(pdf, **fields):
        return call("POST", route, files={"file": pdf}, data=fields)[1]["data"]["warnings"]

    paper = join_pdfs(text_pdf(), content_pdf(show_lines(LEFT) + show_lines(RIGHT, x=330)))
    (warning,) = warnings(paper)
    assert (warning.startswith("Page 2: "), "multicolumn=true" in warning) == (True, True)
    assert (
        warnings(paper, multicolumn="true")
        == warnings(paper, multicolumn="false")
        == warnings(text_pdf())
        == []
    )
