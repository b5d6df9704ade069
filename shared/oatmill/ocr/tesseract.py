"""The Tesseract program: one grey picture in, its lines of words out."""

import io
import os
import re
import shutil
import subprocess
import time
from functools import cache

from lxml import etree
from PIL import Image

from oatmill.errors import OcrUnavailable, Unreadable
from oatmill.geometry import Rect
from oatmill.model import Reason
from oatmill.ocr.interface import OcrLine, Output

_LINE_CLASSES = ("ocr_line", "ocr_header", "ocr_caption", "ocr_textfloat")
_NUMBERS = re.compile(r"(\w+) ([-\d. e]+)")


def version() -> str:
    match = re.search(r"\d+\.\d+(\.\d+)?", _ask(_program(), "--version"))
    return match[0] if match else "unknown"


def require(languages: str) -> None:
    """Tesseract goes on without a word if only some of its languages are missing, so ask first."""
    installed = _ask(_program(), "--list-langs").splitlines()[1:]
    if missing := [code for code in languages.split("+") if code not in installed]:
        _ask.cache_clear()  # so that installing it takes effect without a restart
        have = ", ".join(code for code in installed if code != "osd") or "none"
        raise OcrUnavailable(
            f"A page needs OCR, but Tesseract lacks the language {', '.join(map(repr, missing))}.",
            f"Install it (on Debian: apt-get install tesseract-ocr-{missing[0].replace('_', '-')}), "
            f"or set ocr_language to one that is installed: {have}.",
        )


def run(grey: Image.Image, languages: str, dpi: float, deadline: float, *, one_block: bool = False) -> Output:
    picture = io.BytesIO()
    grey.save(picture, "PPM")
    command = [_program(), "stdin", "stdout", "-l", languages, "--dpi", str(max(round(dpi), 70))]
    command += ["--psm", "6" if one_block else "3", "-c", "tessedit_create_hocr=1"]
    try:
        done = subprocess.run(
            command,
            input=picture.getvalue(),
            capture_output=True,
            timeout=max(deadline - time.monotonic(), 0.01),
            # Its threads cost four times the CPU that they save in waiting.
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
            check=True,
        )
        return _parse(done.stdout)
    except subprocess.TimeoutExpired:
        raise Unreadable(Reason.OCR_TIMEOUT) from None
    except (subprocess.CalledProcessError, etree.XMLSyntaxError, OSError):
        raise Unreadable(Reason.OCR_FAILED) from None


def _program() -> str:
    if path := shutil.which("tesseract"):
        return path
    raise OcrUnavailable(
        "A page needs OCR, but the Tesseract program is not installed or not on the PATH.",
        "Install it (apt-get install tesseract-ocr, or brew install tesseract), "
        "or set use_ocr=false to read only native text.",
    )


@cache
def _ask(program: str, question: str) -> str:
    try:
        return subprocess.run(
            [program, question], capture_output=True, text=True, timeout=30, check=True
        ).stdout
    except (subprocess.SubprocessError, OSError):
        raise OcrUnavailable("A page needs OCR, but the Tesseract program does not start.") from None


def _parse(hocr: bytes) -> Output:
    output = Output([], [])
    root = etree.fromstring(hocr, etree.XMLParser(resolve_entities=False, no_network=True))
    for node in root.iter(etree.Element):
        if node.get("class") == "ocr_separator":
            output.rulings.append(_rect(_facts(node)))
        elif node.get("class") in _LINE_CLASSES and (words := _words(node)):
            facts = _facts(node)
            left, top, right, bottom = _rect(facts)
            slope, offset = facts.get("baseline", (0.0, 0.0))
            height = facts.get("x_size", [bottom - top])[0]
            baseline = bottom + offset + slope * (right - left) / 2
            output.lines.append(OcrLine(words, height, baseline, node.getprevious() is None))
    return output


def _words(line: etree._Element) -> list[tuple[str, Rect, float]]:
    found = [("".join(node.itertext()).strip(), _facts(node)) for node in line]
    return [(text, _rect(facts), min(max(facts["x_wconf"][0] / 100, 0), 1)) for text, facts in found if text]


def _facts(node: etree._Element) -> dict[str, list[float]]:
    matches = (_NUMBERS.fullmatch(fact.strip()) for fact in node.get("title", "").split(";"))
    return {match[1]: [float(number) for number in match[2].split()] for match in matches if match}


def _rect(facts: dict[str, list[float]]) -> Rect:
    left, top, right, bottom = facts["bbox"]
    return (left, top, right, bottom)
