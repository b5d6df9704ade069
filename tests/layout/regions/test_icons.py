from tests.layout.typeset import block, finished, line, prose, texts


def test_a_typed_icon_and_the_word_on_it_stay_out_of_the_lines_beside_them():
    words = line("▲", y=200, size=26) + line("STOP", 73, 219, size=5) + block(prose("Alpha"), 100, 200, 70)
    assert texts(finished(words)) == ["▲ STOP", prose("Alpha")]


def test_a_sign_of_the_texts_size_is_a_bullet():
    assert texts(finished(line("■", y=200) + line("Weigh the oats", 90, 200)), "list_item") == [
        "■ Weigh the oats"
    ]
