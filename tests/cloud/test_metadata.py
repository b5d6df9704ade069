import pytest

from oatmill.cloud.metadata import as_metadata, options_in, tags_in
from oatmill.errors import InvalidOption
from oatmill.options import Options


@pytest.mark.parametrize(
    "value", ["1042", "", "Müller & Söhne", "請求書", " two  spaces ", "=?UTF-8?B?eA==?=", "é" * 300]
)
def test_tag_comes_back_as_it_was_given_through_ascii_headers(value):
    metadata = as_metadata(Options(), (), {"Customer_ID": value})
    assert "".join(metadata.values()).isascii()
    assert (tags_in(metadata), options_in(metadata)) == ({"customer_id": value}, {})


@pytest.mark.parametrize(
    "tags", [{"a b": "x"}, {"": "x"}, {"é": "x"}, {"a": "x\r\nHost: y"}, {"a": "x" * 2048}]
)
def test_tag_that_cannot_travel_is_refused(tags):
    with pytest.raises(InvalidOption, match="tag"):
        as_metadata(Options(), (), tags)


@pytest.mark.parametrize("prefix", ["oatmill-", "oatmill_", "Oatmill-", "x-amz-meta-oatmill-"])
def test_names_may_be_typed_as_people_do(prefix):
    metadata = {f"{prefix}pages": "1", f"{prefix}tag_batch": "7", "oatmiller": "no", "pages": "2"}
    assert (options_in(metadata), tags_in(metadata)) == ({"pages": "1"}, {"batch": "7"})
