from pathlib import Path

import pytest
from PIL import ImageDraw, ImageFont

from oatmill.ocr import tesseract
from oatmill.ocr.language import language_of_script, other_language
from oatmill.options import Options, parse_options
from tests.ocr.pages import page_of, read
from tests.pdfs import PROSE
from tests.records import words_of

GERMAN = [
    "Der Müller fährt früh über die Höhe zur Mühle.",
    "Später wiegt er die Säcke und zählt das Geld,",
    "während seine Söhne die Pferde füttern.",
]
SPANISH = [
    "El molino compra avena a los agricultores del valle",
    "y la vende en el mercado de la ciudad cada semana,",
    "cuando los caminos lo permiten.",
]
NAMES = "Maria Gonzalez Jose Rodriguez Carlos Hernandez Ana Martinez Luis Garcia Pedro Sanchez Elena Lopez"


def test_page_is_read_in_its_own_language_if_none_is_named():
    result = read(page_of(GERMAN))
    assert (words_of(result), result.warnings) == (" ".join(GERMAN), [])


def test_named_language_is_kept_with_a_warning():
    result = read(page_of(GERMAN), ocr_language="eng")
    assert "Müller" not in words_of(result)
    assert any("German" in warning and "ocr_language=deu" in warning for warning in result.warnings)


def test_language_that_is_not_installed_is_named():
    if "spa" in tesseract.installed_languages():
        pytest.skip("Tesseract has Spanish here")
    (warning,) = read(page_of(SPANISH)).warnings
    assert "Spanish" in warning


@pytest.mark.parametrize(
    ("text", "languages"),
    [
        (" ".join(PROSE), "eng"),
        (" ".join(SPANISH), "eng+spa"),
        (" ".join(SPANISH), "script/Latin"),
        (SPANISH[2], "eng"),
        (NAMES, "eng"),
    ],
    ids=["its own", "one of several", "a whole script", "too short", "names"],
)
def test_no_other_language_is_found(text, languages):
    assert other_language(text, languages) is None


@pytest.mark.parametrize(
    ("script", "languages", "installed", "code"),
    [
        ("Cyrillic", "eng", [], "rus"),
        ("Cyrillic", "eng", ["ukr"], "ukr"),
        ("Cyrillic", "eng+bul", [], None),
        ("Latin", "eng", [], None),
    ],
)
def test_script_suggests_a_language(script, languages, installed, code):
    found = language_of_script(script, languages, installed)
    assert (found and found.code) == code


@pytest.mark.parametrize(("given", "is_named"), [({}, False), ({"ocr_language": "eng"}, True)])
def test_stored_options_tell_a_choice_from_the_default(given, is_named):
    restored = Options(**parse_options(given).stored())
    assert (restored.ocr_language, restored.names_language) == ("eng", is_named)


def test_other_script_is_named():
    path = Path("/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf")
    if not path.exists() or "rus" in tesseract.installed_languages():
        pytest.skip("It takes a Cyrillic font, and a Tesseract without Russian")
    page = page_of([])
    text = "Мельница покупает зерно у крестьян долины\nи продаёт его на городском рынке каждую\nсубботу."
    ImageDraw.Draw(page).multiline_text((90, 30), text, 0, ImageFont.truetype(path, 30), spacing=16)
    assert any("Cyrillic" in warning and "ocr_language=rus" in warning for warning in read(page).warnings)
