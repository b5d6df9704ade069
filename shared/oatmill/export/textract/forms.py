"""The key-value sets of a page: its fields, tied to the blocks of the words that they quote."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from oatmill.export.textract.blocks import CERTAIN, WHOLE_PAGE, Block, around, as_rect
from oatmill.export.textract.words import make_marks, split_words, text_of
from oatmill.geometry import Box, holds_centre
from oatmill.model import Field
from oatmill.model.marks import TICKED, UNTICKED

# A field without boxes is looked for at so many places of its rarest word, which keeps the work linear.
MAX_TRIES = 50


class Forms:
    def __init__(self, marks: Sequence[Block]) -> None:
        """`marks` are the page's words and check boxes, in reading order."""
        self._marks, self._texts = marks, [text_of(mark) for mark in marks]
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        for at, text in enumerate(self._texts):
            self._places[text].append(at)
        self._cursor = 0  # where the last key without a box was found
        self._taken: set[int] = set()
        # What a field quotes that is no word of a line, such as a value that is printed against its label.
        self.loose: list[Block] = []

    def key_and_value(self, field: Field) -> tuple[Block, Block]:
        words = self._quoted(field.key, field.key_box, None)
        key = around("KEY_VALUE_SET", words, as_rect(field.key_box) if field.key_box else None)
        text = field.value if field.checked is None else TICKED if field.checked else UNTICKED
        marks = self._quoted(text, field.value_box, key)
        rect = as_rect(field.value_box) if field.value_box else None if marks else key.rect
        value = around("KEY_VALUE_SET", marks, rect)
        key.confidence = value.confidence = CERTAIN * field.confidence
        key.details, value.details = {"EntityTypes": ["KEY"]}, {"EntityTypes": ["VALUE"]}
        key.related = {"VALUE": [value]}
        return key, value

    def _quoted(self, text: str, box: Box | None, key: Block | None) -> list[Block]:
        """Return the blocks of a key's text or, given its `key`, of a value's."""
        texts = split_words(text)
        if box:
            nearby = as_rect(box)
            places = [self._within(one, box) for one in texts]
        else:
            nearby = key.rect if key else self._marks[self._cursor].rect if self._marks else WHOLE_PAGE
            start = self._start_of(texts) if texts else None
            places = [None if start is None else start + n for n in range(len(texts))]
            self._taken.update(at for at in places if at is not None)
            self._cursor = self._cursor if key or start is None else start
        made = list(make_marks(text, nearby))
        self.loose += [mark for mark, at in zip(made, places, strict=True) if at is None]
        return [mark if at is None else self._marks[at] for mark, at in zip(made, places, strict=True)]

    def _within(self, text: str, box: Box) -> int | None:
        left, top, right, bottom = as_rect(box)
        # Boxes are rounded down.
        frame = (left - 1, top - 1, right + 1, bottom + 1)
        inside = [at for at in self._places.get(text, ()) if holds_centre(frame, self._marks[at].rect)]
        # Two fields may share a label.
        found = next(chain((at for at in inside if at not in self._taken), inside), None)
        if found is not None:
            self._taken.add(found)
        return found

    def _start_of(self, texts: list[str]) -> int | None:
        """Return where these words stand together: at best from the last key on, and in no other field."""
        offset, rarest = min(enumerate(texts), key=lambda one: len(self._places.get(one[1], ())))
        starts = (at - offset for at in islice(self._from_cursor(rarest), MAX_TRIES))
        found = [at for at in starts if at >= 0 and self._texts[at : at + len(texts)] == texts]
        return next(chain((at for at in found if at not in self._taken), found), None)

    def _from_cursor(self, text: str) -> Iterator[int]:
        places = self._places.get(text, [])
        # A check box stands just before its label.
        first = bisect_left(places, self._cursor - 1)
        return (places[(first + n) % len(places)] for n in range(len(places)))
