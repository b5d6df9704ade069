"""Write a check box of any kind as ☒ or ☐, before its label."""

import re

from oatmill.model.marks import TICKED, UNTICKED

# A longer text before a box is a sentence that speaks of one.
MAX_LABEL_WORDS = 12

_ALSO_TICKED = re.compile("[☑🗹🗷⌧⮽]")
_BOX = re.compile(f"([{TICKED}{UNTICKED}])")
_AGAINST_LABEL = re.compile(rf"(?<=[{TICKED}{UNTICKED}])(?=\w)|(?<=\w)(?=[{TICKED}{UNTICKED}])")
_QUESTION = re.compile(r".*(?:[:?：？\t]|  )\s*(?=\S)")


def uniform(text: str) -> str:
    """Write every kind of ticked box as ☒."""
    return text if text.isascii() else _ALSO_TICKED.sub(TICKED, text)


def needs_gap(before: str, after: str) -> bool:
    """Tell whether a box would touch a word, given the characters on either side of a place."""
    return bool(_AGAINST_LABEL.search(before + after))


def before_labels(text: str) -> str:
    """Turn "Smoker? Yes ☐ No ☒", in which the ☐ would seem to belong to No, into "Smoker? ☐ Yes ☒ No"."""
    return "\n".join(map(_line, text.split("\n"))) if TICKED in text or UNTICKED in text else text


def _line(line: str) -> str:
    *pieces, rest = _BOX.split(line)
    labels, boxes = pieces[::2], pieces[1::2]
    if not boxes or rest.strip() or not all(any(map(str.isalnum, label)) for label in labels):
        return line
    if len(boxes) > 1 and labels[0].rstrip().endswith((":", "?")) != labels[1].rstrip().endswith((":", "?")):
        return line  # its first box follows the question, and so comes before its label
    question = found[0] if (found := _QUESTION.match(labels[0].rstrip())) else ""
    labels[0] = labels[0][len(question) :]
    if any(len(label.split()) > MAX_LABEL_WORDS for label in labels):
        return line
    return question + " ".join(f"{box} {label.strip()}" for box, label in zip(boxes, labels, strict=True))
