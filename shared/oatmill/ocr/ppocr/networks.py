"""PP-OCR's two networks on onnxruntime, with RapidOCR's steps before and after them.

RapidOCR's own pipeline is not used, since it downloads what it misses and falls back on its bundled models.
"""

import math
import os

# onnxruntime reports to its maker unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import onnxruntime
import yaml
from numpy.typing import NDArray
from PIL import Image
from rapidocr.ch_ppocr_det.utils import DBPostProcess
from rapidocr.ch_ppocr_rec.utils import CTCLabelDecode

from oatmill.errors import OcrUnavailable, Unreadable
from oatmill.model import Reason
from oatmill.ocr.ppocr.model import PULL_REMEDY, Model

# The detector takes sides that are a multiple of the first; the recognizer takes lines of the second height.
SIDE_STEP_PIXELS, LINE_PIXELS = 32, 48
# The recognizer was trained on lines that are padded to at least this length.
MIN_LINE_PIXELS = 160
# RapidOCR's settings for this model, but for the count, which a dense table would pass.
_BOXES = DBPostProcess(thresh=0.3, box_thresh=0.5, max_candidates=10_000, unclip_ratio=1.6, use_dilation=True)

# The four corners of a line, clockwise from its top left.
Corners = NDArray[np.float32]


class Letter(NamedTuple):
    text: str
    x: float  # its middle, roughly, in pixels along the line
    confidence: float
    follows_space: bool


class Networks:
    def __init__(self, model: Model) -> None:
        cv2.setNumThreads(1)
        onnxruntime.disable_telemetry_events()
        self._detector, self._recognizer = _session(model.detector), _session(model.recognizer)
        characters = _characters(model.characters, self._recognizer)
        self.characters = frozenset(characters)
        self._decode = CTCLabelDecode(characters)
        if self._recognizer.get_outputs()[0].shape[-1] != len(self._decode.character):
            raise OcrUnavailable("PP-OCR's characters are not those of its model.", PULL_REMEDY)

    def find_lines(self, grey: Image.Image, scale: float) -> list[Corners]:
        """Return the lines of print in the picture, which the detector sees at `scale`."""
        width, height = (
            max(round(side * scale / SIDE_STEP_PIXELS), 1) * SIDE_STEP_PIXELS for side in grey.size
        )
        chances = _infer(self._detector, _tensor(grey.resize((width, height), Image.Resampling.BILINEAR)))
        return list(_BOXES(chances, (grey.height, grey.width))[0])

    def read_line(self, line: Image.Image) -> list[Letter]:
        """Return the letters of a line that is `LINE_PIXELS` high."""
        width = max(8 * math.ceil(line.width / 8), MIN_LINE_PIXELS)
        chances = _infer(self._recognizer, np.pad(_tensor(line), [(0, 0)] * 3 + [(0, width - line.width)]))
        ((text, _),), (found,) = self._decode(chances, return_word_box=True)
        step, columns = width / chances.shape[1], (column for word in found.word_cols for column in word)
        return [
            Letter(letter, (next(columns) + 0.5) * step, confidence, before.isspace())
            for before, letter, confidence in zip(" " + text, text, found.confs, strict=False)
            if not letter.isspace()
        ]


@lru_cache(1)
def load(model: Model) -> Networks:
    return Networks(model)


def _session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # The arena would keep the memory of the largest page for as long as the worker lives.
    options.enable_cpu_mem_arena = False
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception:  # onnxruntime's errors share no other base
        raise OcrUnavailable("PP-OCR's model is damaged.", PULL_REMEDY) from None


def _characters(path: Path | None, recognizer: onnxruntime.InferenceSession) -> list[str]:
    try:
        if path is None:
            listed = recognizer.get_modelmeta().custom_metadata_map["character"].splitlines()
        else:
            # This loader leaves every entry a string, even a bare digit.
            loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
            listed = yaml.load(path.read_bytes(), loader)["PostProcess"]["character_dict"]
        return [listed[0], *listed[1:]]
    except (LookupError, TypeError, yaml.YAMLError):
        raise OcrUnavailable("PP-OCR's model has no list of its characters.", PULL_REMEDY) from None


def _tensor(grey: Image.Image) -> NDArray[np.float32]:
    plane = np.asarray(grey, np.float32) / np.float32(127.5) - np.float32(1)
    return np.repeat(plane[None, None], 3, axis=1)


def _infer(session: onnxruntime.InferenceSession, tensor: NDArray[np.float32]) -> NDArray[np.float32]:
    try:
        return np.asarray(session.run(None, {session.get_inputs()[0].name: tensor})[0])
    except Exception as error:
        raise Unreadable(Reason.OUT_OF_MEMORY if "alloc" in str(error) else Reason.OCR_FAILED) from None
