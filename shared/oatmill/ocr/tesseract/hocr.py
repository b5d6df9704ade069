"""Parse hOCR, the form in which Tesseract gives its lines and words."""

import re

from lxml import etree

from oatmill.geometry import Rect
from oatmill.ocr.interface import OcrLine, Output

_LINE_CLASSES = ("ocr_line", "ocr_header", "ocr_caption", "ocr_textfloat")
_NUMBERS = re.compile(r"(\w+) ([-\d. e]+)")


def parse(hocr: bytes) -> Output:
    output = Output([])
    root = etree.fromstring(hocr, etree.XMLParser(resolve_entities=False, no_network=True))
    for node in root.iter(etree.Element):
        if node.get("class") in _LINE_CLASSES and (words := _words(node)):
            facts = _facts(node)
            left, top, right, bottom = _rect(facts)
            slope, offset = facts.get("baseline", (0.0, 0.0))
            height = facts.get("x_size", [bottom - top])[0]
            baseline = bottom + offset + slope * (right - left) / 2
            angle = -round(facts.get("textangle", [0])[0]) % 360
            output.lines.append(OcrLine(words, height, baseline, node.getprevious() is None, angle))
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
