import pytest

from oatmill.cloud.metadata import as_metadata
from oatmill.cloud.recipe import recipe_for
from oatmill.cloud.settings import StackSettings
from oatmill.errors import InvalidOption
from oatmill.options import parse_options


def settings(**fields):
    return StackSettings(stack_name="test", results_bucket="results", table_name="table", **fields)


def test_metadata_of_other_tools_is_ignored():
    assert recipe_for({"author": "someone", "pages": "9"}, settings()) == recipe_for({}, settings())
    assert recipe_for({}, settings()).variant == ""


def test_upload_overrides_the_defaults_of_the_stack():
    stack = settings(default_options="ocr-language=deu blocks=line")
    options = recipe_for({"oatmill-ocr-language": "fra"}, stack).options
    assert (options.ocr_language, options.blocks) == ("fra", "line")


def test_id_depends_on_what_options_mean_not_on_their_spelling():
    variants = [recipe_for({"oatmill-use-ocr": value}, settings()).variant for value in ("no", "False", "1")]
    assert variants[0] == variants[1] != variants[2]


@pytest.mark.parametrize("change", [{"build_id": "next"}, {"default_options": "blocks=word"}])
def test_build_and_defaults_change_the_fingerprint_but_not_the_id(change):
    old, new = (recipe_for({"oatmill-pages": "1"}, stack) for stack in (settings(), settings(**change)))
    assert old.variant == new.variant
    assert old.fingerprint != new.fingerprint
    assert old.baseline != new.baseline


def test_options_survive_the_trip_through_metadata():
    options = parse_options(
        {"use_ocr": False, "pages": "1-3,7", "max_words": None, "ocr_language": "eng+deu"}
    )
    recipe = recipe_for(as_metadata(options, ("oats", "text"), {}), settings())
    assert (recipe.options.stored(), recipe.exports) == (options.stored(), ("oats", "text"))


def test_password_is_refused_without_being_repeated():
    with pytest.raises(InvalidOption, match="Passwords secret") as caught:
        recipe_for({"oatmill-password": "sesame"}, settings())
    assert "sesame" not in str(caught.value)
