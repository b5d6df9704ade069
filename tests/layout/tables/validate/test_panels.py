"""Call-outs, narrow columns and framed pages are no tables."""

from tests.layout.tables.drawn import found, grid, lines, rows, text

XS = [72, 220, 370]


def test_large_figures_over_their_captions_are_call_outs():
    def with_size(size):
        figures = "".join(text("25", x + 4, 100, "B", size) for x in XS)
        return found(figures + rows([["Sacks", "Carts", "Mills"]] * 3, XS, y=116, pitch=12))

    assert with_size(12)
    assert not with_size(20)


def test_narrow_columns_of_sentences_under_bold_titles_are_text():
    def with_lines(line):
        return found(rows([["Sowing", "Reaping", "Milling"], *[[line] * 3] * 4], XS, pitch=14, head="B"))

    assert with_lines("Oats and rye")
    assert not with_lines("oats and rye")


def test_a_box_with_headings_and_their_text_is_part_of_a_framed_page():
    def with_headings(font):
        body = "".join(
            text("Storage", 76, y, font) + lines(["Keep dry"] * 4, 76, y + 12) for y in (134, 194, 254, 314)
        )
        content = rows([["Safety", "Page 1"], ["", "H226"]], [72, 300]) + body
        return found(content + grid([72, 300, 400], [100, 120, 380]))

    assert with_headings("F")
    assert not with_headings("B")
