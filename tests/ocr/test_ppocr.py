import json
import re
import time

import pytest
from PIL import Image, ImageDraw, ImageFont

from oatmill import extract
from oatmill.errors import OcrUnavailable, Unreadable
from oatmill.ocr import ppocr
from tests.pdfs import PROSE, scan_pdf, text_pdf
from tests.records import blocks_of, words_of

FONT = ImageFont.load_default(36)


def read(text, paper=255, seconds=60):
    picture = Image.new("L", (600, 120), paper)
    ImageDraw.Draw(picture).text((40, 70), text, 255 - paper, FONT, anchor="ls")
    return ppocr.run(picture, "eng", 200, time.monotonic() + seconds).lines


@pytest.fixture
def own_folder(ppocr_model, tmp_path, monkeypatch):
    for name in ("det", "rec"):
        (tmp_path / f"{name}.onnx").symlink_to(*ppocr_model.glob(f"*{name}*.onnx"))
    monkeypatch.setenv("OATMILL_MODEL_DIR", str(tmp_path))
    return tmp_path


def test_turned_scan_is_read_and_names_the_engine_and_model(ppocr_model):
    result = extract(scan_pdf(degrees=180), ocr_engine="ppocr", blocks="word")
    assert words_of(result) == " ".join(PROSE)
    box = blocks_of(result)[0]["box"]
    assert (box["x"], box["y"]) == pytest.approx((848, 906), abs=6)
    assert result.metadata.page_reports[0].engine == "ppocr"
    assert re.search(r"; ppocr [0-9a-f]{12}$", result.metadata.tool_version)


@pytest.mark.parametrize("paper", [255, 0], ids=["black on white", "white on black"])
def test_words_have_the_boxes_of_their_ink(ppocr_model, paper):
    (line,) = read("Total payable 41.50", paper)
    assert [text for text, _, _ in line.words] == ["Total", "payable", "41.50"]
    assert line.words[1][1][::2] == pytest.approx(
        (40 + FONT.getlength("Total "), 40 + FONT.getlength("Total payable")), abs=4
    )
    assert line.baseline == pytest.approx(70, abs=2)


def test_missed_deadline_is_named(ppocr_model):
    with pytest.raises(Unreadable, match="ocr_timeout"):
        read("Total", seconds=-1)


def test_missing_model_fails_only_pages_that_need_it():
    assert extract(text_pdf(), ocr_engine="ppocr").status == "done"
    with pytest.raises(OcrUnavailable, match="oatmill models pull"):
        extract(scan_pdf(), ocr_engine="ppocr")


def test_script_that_the_model_lacks_is_named(ppocr_model):
    ppocr.require("eng+fra+pol+chi_sim+jpn")
    with pytest.raises(OcrUnavailable, match="script of 'rus', 'ell', 'ara'"):
        ppocr.require("eng+rus+ell+ara")


def test_characters_come_from_the_file_before_the_metadata(own_folder):
    before, characters = ppocr.version(), ppocr.load_networks()._decode.character[1:-1]
    swapped = [{"a": "A"}.get(character, character) for character in characters]
    listed = json.dumps({"PostProcess": {"character_dict": swapped}}, ensure_ascii=False)
    (own_folder / "rec.yml").write_text(listed, encoding="utf-8")
    assert (read("Total")[0].words[0][0], ppocr.version() != before) == ("TotAl", True)


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("det.onnx", "<html>", "damaged"),
        ("old_det.onnx", "", "more than one"),
        ("rec.yml", "[", "no list of its characters"),
        ("rec.yml", "PostProcess: {character_dict: [a, b]}", "not those of its model"),
    ],
)
def test_unfit_model_is_named_with_the_remedy(own_folder, name, content, said):
    (own_folder / name).unlink(missing_ok=True)
    (own_folder / name).write_text(content)
    with pytest.raises(OcrUnavailable, match=f"{said}.*models pull"):
        ppocr.require("eng")
