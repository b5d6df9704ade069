"""These tests tell layout what it must know of writing systems."""

import re
from collections.abc import Iterable

from oatmill.model.marks import SCRIPT
from oatmill.model.sheet import RIGHT_TO_LEFT

# Chinese and Japanese, with their punctuation. Korean has spaces.
UNSPACED = re.compile("[\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f\U00020000-\U0003ffff]")
_SENTENCE_END = re.compile(rf"""[.!?:。！？：؟।][)\]"'”’»」』）]*(?:\d{{0,3}}|{SCRIPT}*)$""")


def needs_no_space(before: str, after: str) -> bool:
    return bool(UNSPACED.match(before[-1:]) and UNSPACED.match(after))


def ends_sentence(text: str) -> bool:
    """Closing quotes and a footnote's number may follow the stop."""
    # Most lines end in a plain letter, as no sentence does.
    return not "a" <= text[-1:] <= "z" and _SENTENCE_END.search(text[-14:]) is not None


def runs_right_to_left(texts: Iterable[str]) -> bool:
    text = "".join(texts)
    if text.isascii() or not RIGHT_TO_LEFT.search(text):
        return False
    return 2 * len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))
