import pytest

from oatmill.errors import InvalidOption
from oatmill.export import parse_exports
from oatmill.options import parse_options


@pytest.mark.parametrize(
    ("typed", "key", "value"),
    [
        ({"Use-OCR ": " False"}, "use_ocr", False),
        ({"strict": "yes"}, "strict", True),
        ({"ocr_language": "ENG, deu"}, "ocr_language", "eng+deu"),
        ({"ocr_language": "eng deu"}, "ocr_language", "eng+deu"),
        ({"ocr_language": "en"}, "ocr_language", "eng"),
        ({"ocr_language": "German, pt-BR en_US"}, "ocr_language", "deu+por+eng"),
        ({"ocr_language": "Chinese (Traditional)+chi-sim"}, "ocr_language", "chi_tra+chi_sim"),
        ({"ocr_language": "script/Latin+my_model"}, "ocr_language", "script/Latin+my_model"),
        ({"pages": "1 – 5, 9"}, "pages", "1-5,9"),
        ({"pages": 3}, "pages", "3"),
        ({"pages": [1, 4]}, "pages", "1,4"),
        ({"pages": "All"}, "pages", None),
        ({"max_words": ""}, "max_words", None),
        ({"max_words": "1,000"}, "max_words", 1000),
        ({"blocks": "'Word'"}, "blocks", "word"),
        ({"password": " as typed "}, "password", " as typed "),
    ],
)
def test_options_as_people_type_them(typed, key, value):
    assert getattr(parse_options(typed), key) == value


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ({"ocr_lang": "fra"}, "Did you mean 'ocr_language'"),
        ({"blocks": "lines"}, "Did you mean 'line'"),
        ({"use_ocr": "flase"}, "Did you mean 'false'"),
        ({"pages": "5-2"}, "such as 1-5,9"),
        ({"pages": "0"}, "from 1"),
        ({"ocr_language": "../eng"}, "Tesseract codes"),
        ({"max_blocks": 100_001}, "100000"),
        ({"max_tokens": 50, "overlap_tokens": 50}, "less than max_tokens"),
    ],
)
def test_bad_option_names_the_remedy(typed, hint):
    with pytest.raises(InvalidOption, match=hint):
        parse_options(typed)


def test_password_is_never_shown_or_stored():
    options = parse_options({"password": "millstone"})
    assert "millstone" not in f"{options!r} {options} {options.stored()}"
    with pytest.raises(InvalidOption) as caught:
        parse_options({"password": 90210})
    assert "90210" not in str(caught.value)


def test_pages_are_chosen_within_the_document():
    assert parse_options({"pages": "9,2-3,3,11-"}).page_numbers(12) == [2, 3, 9, 11, 12]


def test_exports_come_in_one_order():
    assert parse_exports(["Text, oats", "txt"]) == ("oats", "text")
    with pytest.raises(InvalidOption, match="Did you mean 'metadata'"):
        parse_exports("meta")
