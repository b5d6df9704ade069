"""Damage that PDFium passes over: the text is the same, or there is a warning or an error."""

import base64
import io
import random
import re
import zlib

import pikepdf
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oatmill import OatmillError, extract
from oatmill.formats.pdf.filters import from_ascii_85, inflates
from tests.formats.pdf.producers import (
    PAGES,
    by_reportlab,
    encrypted,
    filtered,
    in_parts,
    packed,
    updated,
    with_embedded_font,
)
from tests.pdfs import content_pdf, save, show, text_pdf
from tests.records import texts_of

LINES = [line for page in PAGES for line in page]
WHOLE = text_pdf(PAGES)
CHAINS = [("ASCIIHex", "Flate"), ("LZW", "Flate"), ("ASCII85", "RunLength", "Flate"), ("Predictor",)]
UNCHECKED = [(), ("ASCII85",), ("ASCIIHex",), ("LZW",), ("RunLength",)]
KINDS = {
    "ReportLab": by_reportlab(),
    "embedded font": with_embedded_font(),
    "qpdf": WHOLE,
    "packed": packed(),
    "in parts": in_parts(),
    "updated": updated(),
    "encrypted": encrypted(),
    **{"+".join(chain): filtered(*chain) for chain in CHAINS},
}


def read(data):
    result = extract(data, use_ocr=False, exports="oats")
    return [block["text"] for block in result.records()[0]["blocks"]], result.warnings


def is_silently_wrong(damaged, texts):
    try:
        found, warnings = read(damaged)
    except OatmillError as error:
        return error.code == "internal"
    return found != texts and not warnings


def flipped(data, at, bit=0):
    return data[:at] + bytes([data[at] ^ 1 << bit]) + data[at + 1 :]


def stays_valid(whole, damaged, at):
    """The limits that the manual states: another number, or another name for a resource."""
    in_stream = whole.rfind(b"\nstream\n", 0, at) > whole.rfind(b"endstream", 0, at)
    is_digit = bytes([whole[at], damaged[at]]).strip().isdigit()
    names = (match.span() for match in re.finditer(rb"/(Font|XObject) <<[^>]*", whole))
    return not in_stream and (is_digit or any(start < at < end for start, end in names))


@pytest.mark.parametrize("kind", KINDS)
def test_no_cut_or_flipped_bit_changes_the_text_in_silence(kind):
    whole, chance = KINDS[kind], random.Random(kind)
    texts, warnings = read(whole)
    assert (texts[-1] in (LINES[-1], "Carried forward"), warnings) == (True, [])
    cuts = [at for at in chance.sample(range(len(whole)), 10) if not whole[:at].rstrip().endswith(b"%%EOF")]
    assert [at for at in cuts if is_silently_wrong(whole[:at], texts)] == []
    flips = {at: flipped(whole, at, chance.randrange(8)) for at in chance.sample(range(len(whole)), 40)}
    silent = [at for at, damaged in flips.items() if is_silently_wrong(damaged, texts)]
    assert [at for at in silent if not stays_valid(whole, flips[at], at)] == []


@pytest.mark.parametrize("chain", UNCHECKED, ids=str)
def test_broken_operator_is_noticed_without_a_checksum(chain):
    assert read(filtered(*chain)) == (LINES, [])
    damaged = filtered(*chain, change=lambda content: content.replace(b"Tj", b"Tk", 1))
    assert read(damaged)[1] == ["Page 2: not read: damaged."]


def test_unusual_content_is_no_damage():
    extras = (
        b"% a (comment\nBX newer EX q BI /W 2 /H 1 /BPC 8 /CS /G ID )\xff EI Q /P <</A (b\\)(c))>> BDC EMC"
    )
    for extra in (extras, extras.replace(b"BX newer EX", b"")):
        assert read(filtered(change=lambda content, extra=extra: content + extra)) == (LINES, [])


def test_flipped_bit_in_a_short_stream_is_turned_back():
    whole = KINDS["ReportLab"]
    at = whole.index(b"stream\n") + 60
    assert read(flipped(whole, at)) == (LINES, ["The file was repaired: one of its bits was flipped."])
    assert read(flipped(flipped(whole, at), at + 9))[1] == ["Page 1: not read: damaged."]


@pytest.mark.parametrize("key", [b".Contents", b"/Cnntents"])
def test_flipped_bit_in_the_contents_key_is_turned_back(key):
    texts, warnings = read(WHOLE.replace(b"/Contents", key, 1))
    assert (texts, "repaired" in warnings[0]) == (LINES, True)


def test_page_whose_contents_key_is_broken_is_unread_and_one_without_is_blank():
    assert read(WHOLE.replace(b"/Contents", b"/Conxxnts", 1))[1] == ["Page 1: not read: damaged."]
    assert (
        read(content_pdf("", show("a"), edit=lambda pdf: pdf.pages[0].obj.__delitem__("/Contents")))[1] == []
    )


def test_broken_font_is_a_warning():
    whole = KINDS["embedded font"]
    assert "fonts is broken" in read(flipped(whole, whole.index(b"/Length1") + 3000))[1][0]


def test_content_listed_for_two_pages_is_damage_only_if_other_content_is_left_over():
    first, second, _ = re.findall(rb"/Contents \d+", WHOLE)
    strayed = WHOLE.replace(second, first)
    assert "damaged" in read(strayed)[1][0]
    assert read(save(pikepdf.open(io.BytesIO(strayed))))[1] == []


@pytest.mark.parametrize("password", [None, ""])
def test_all_pages_are_read_whatever_the_count_says(password):
    result = extract(text_pdf(PAGES, password).replace(b"/Count 3", b"/Count 2"))
    assert (texts_of(result), result.status) == (LINES, "done")
    assert result.warnings == ["The file was repaired: it has 3 pages, and gives their number as 2."]
    assert result.metadata.metadata.encrypted == (password is not None)


def test_low_count_is_found_in_a_stream_of_objects():
    plain = pikepdf.open(io.BytesIO(WHOLE))
    pdf = save(plain, object_stream_mode=pikepdf.ObjectStreamMode.generate, compress_streams=False)
    assert read(pdf.replace(b"/Count 3", b"/Count 1"))[0] == LINES


def test_update_without_its_trailer_is_read():
    result = extract(updated()[:-25])
    assert (texts_of(result)[0], result.status) == ("Corrected to 9,500", "done")
    assert "cut off" in result.warnings[0]


@pytest.mark.parametrize("lost", range(1, 12))
def test_update_that_is_cut_in_its_last_lines_is_read(lost):
    assert read(updated()[:-lost])[0][0] == "Corrected to 9,500"


def test_update_that_lacks_only_its_last_line_end_needs_no_warning():
    assert read(updated()[:-1])[1] == []


@pytest.mark.parametrize("kept", [1, 5, 30])
def test_update_without_its_objects_is_partial(kept):
    result = extract(updated()[: len(WHOLE) + kept])
    assert (result.status, "cut off" in result.warnings[0]) == ("partial", True)


@pytest.mark.parametrize("tail", [b"\0" * 300, b"\r\n<html>Page 1 of 2 (sent)</html>", b"--boundary--"])
def test_junk_after_the_end_is_no_update(tail):
    assert read(WHOLE + tail) == (LINES, [])


@given(st.binary(max_size=30) | st.just(bytes(9)) | st.just(b"\xff" * 7))
def test_ascii_85_is_decoded_as_by_the_standard_library(data):
    assert from_ascii_85(base64.a85encode(data, wrapcol=7) + b"~>\n") == data


@pytest.mark.parametrize("size", [5, 100_000])
def test_checksum_may_be_backwards_but_not_wrong(size):
    content, seen = random.Random(0).randbytes(size), []
    data = zlib.compress(content)
    assert (inflates(data, seen.append), b"".join(seen)) == (True, content)
    assert (inflates(data[:-4] + data[:-5:-1]), inflates(flipped(data, len(data) - 1))) == (True, False)
