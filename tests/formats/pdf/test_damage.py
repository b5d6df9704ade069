import io
import re

import pikepdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oatmill import OatmillError, extract
from tests.fonts import mapped_pdf
from tests.pdfs import PROSE, add_image, content_pdf, picture_of, save, text_pdf
from tests.records import blocks_of, texts_of

PAGES = [[f"Page {number} line {row}. {line}" for row, line in enumerate(PROSE)] for number in range(1, 5)]
LINES = [line for page in PAGES for line in page]
WHOLE = text_pdf(PAGES)
PACKED = save(pikepdf.open(io.BytesIO(WHOLE)), object_stream_mode=pikepdf.ObjectStreamMode.generate)
STREAMS = [match.end() for match in re.finditer(rb">>\nstream\n", WHOLE)]


@pytest.mark.parametrize(
    "damaged",
    [
        b"Content-Type: application/pdf\r\n" * 200 + WHOLE,
        re.sub(rb"startxref\n\d+", b"startxref\n7", WHOLE),
        WHOLE[: WHOLE.rindex(b"\nxref")],
    ],
    ids=["junk before the header", "broken xref", "no tail"],
)
def test_repair_is_a_warning_and_loses_nothing(damaged):
    result = extract(damaged)
    assert (texts_of(result), result.status) == (LINES, "done")
    assert "repaired" in result.warnings[0]


def test_pages_lost_with_the_tail_are_unread():
    result = extract(WHOLE[: STREAMS[2] + 20])
    assert [(page.method, page.reason) for page in result.pages[1:]] == [
        ("native", "text_layer"),
        ("unread", "damaged"),
        ("unread", "damaged"),
    ]
    assert (result.status, result.warnings[-1]) == ("partial", "Pages 3-4: not read: damaged.")


def test_partial_result_has_its_own_exit_status(run_oatmill, tmp_path):
    (tmp_path / "cut.pdf").write_bytes(WHOLE[: STREAMS[2]])
    done = run_oatmill("extract", "cut.pdf")
    assert (done.returncode, "Pages 3-4: not read: damaged" in done.stderr) == (3, True)


def test_file_cut_before_any_content_is_corrupt():
    with pytest.raises(OatmillError) as caught:
        extract(WHOLE[: STREAMS[0]])
    assert caught.value.code == "corrupt"


def test_pages_are_found_without_their_tree():
    result = extract(re.sub(rb"<< /Count[^>]*>>", lambda tree: bytes(len(tree[0])), WHOLE))
    assert (texts_of(result), result.status) == (LINES, "partial")


def test_damaged_content_in_a_sound_file_is_not_silent():
    at = STREAMS[1] + 120
    result = extract(WHOLE[:at] + b"\0\0\0\0" + WHOLE[at + 4 :])
    assert [page.method for page in result.pages] == ["native", "unread", "native", "native"]


def test_damaged_map_of_letters_is_not_silent():
    pdf = mapped_pdf(["Some words to map"])
    at = [match.end() for match in re.finditer(rb">>\nstream\n", pdf)][-1] + 90
    assert extract(pdf[:at] + b"\0\0" + pdf[at + 2 :], use_ocr=False).status == "partial"


def outcome(data):
    """The result if it is valid; None for a named error."""
    try:
        result = extract(data, use_ocr=False)
    except OatmillError as error:
        code = error.code
    else:
        blocks_of(result)
        assert not [page.reason for page in result.pages if page.reason.startswith("internal")]
        return result
    assert code in ("corrupt", "unsupported_type", "empty_file")
    return None


@settings(max_examples=120)
@given(st.sampled_from([WHOLE, PACKED]), st.data())
def test_any_truncation_is_whole_partial_or_a_named_error(pdf, data):
    result = outcome(pdf[: data.draw(st.integers(0, len(pdf)))])
    assert result is None or result.status == "partial" or texts_of(result) == LINES


@settings(max_examples=200)
@given(st.sampled_from([WHOLE, PACKED]), st.randoms(use_true_random=False), st.integers(1, 6))
def test_any_byte_damage_is_a_valid_record_or_a_named_error(pdf, chance, count):
    damaged = bytearray(pdf)
    for _ in range(count):
        damaged[chance.randrange(len(pdf))] = chance.randrange(256)
    result = outcome(damaged)
    assert result is None or len(result.metadata.page_reports) == result.metadata.pages


def test_damaged_picture_of_a_scan_is_not_silent():
    picture = picture_of(text_pdf())
    pdf = content_pdf("612 0 0 792 0 0 cm /S Do", edit=lambda pdf: add_image(pdf, pdf.pages[0], "S", picture))
    at = pdf.index(b"stream\n", pdf.index(b"/Image")) + 2000
    assert extract(pdf).warnings == []
    assert "damaged" in extract(pdf[:at] + b"\xff" * 9 + pdf[at + 9 :]).warnings[-1]
