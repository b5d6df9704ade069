"""Find a page's fields: cut its lines into phrases, weigh each pair of neighbours, and choose among them."""

import math
import re
from collections.abc import Sequence
from statistics import median

from msgspec.structs import replace

from oatmill.geometry import compose, invert, scaling, to_box, transform
from oatmill.layout.document.normalize import normalized
from oatmill.layout.fields.blanks import cut_at_blanks, split_off_blanks
from oatmill.layout.fields.check_boxes import label_boxes
from oatmill.layout.fields.entries import mark_entries
from oatmill.layout.fields.evidence import propose_pairs
from oatmill.layout.fields.evidence.records import find_records
from oatmill.layout.fields.frames import pairs_in_frames
from oatmill.layout.fields.growing import blocks_under_labels, grow_pairs
from oatmill.layout.fields.joining import join_pieces, join_wrapped_lines, mark_leaders, without_item_numbers
from oatmill.layout.fields.kinds import CURRENCY
from oatmill.layout.fields.matching import choose_pairs
from oatmill.layout.fields.neighbours import Neighbours
from oatmill.layout.fields.pair import Pair
from oatmill.layout.fields.phrases import Phrase, words_to_phrases
from oatmill.layout.fields.typeset import elements_to_sheets
from oatmill.layout.fields.writing_lines import mark_writing_lines
from oatmill.layout.tables.rulings import sheet_to_rulings
from oatmill.layout.text.check_boxes import with_boxes_parted
from oatmill.layout.text.dots import with_amounts_joined
from oatmill.model import Element, Field, Sheet, Word
from oatmill.model.marks import BULLETS, TICKED

# Rulings are joined, and neighbours sought, within distances in points that suit text of these sizes.
MIN_USUAL_SIZE_PT, MAX_USUAL_SIZE_PT = 4.0, 16.0
# What OCR reads at less than this share of the usual size is dust.
MAX_SPECK_SHARE = 0.3

_STRAY_SIGN = re.compile(
    rf"^[{BULLETS},;] |^[–-] (?![\d{CURRENCY}][\d., ]*$)| [{BULLETS},;.–-]$|(?<=\d)[,;]$"
)


def find_fields(sheet: Sheet | None, elements: Sequence[Element]) -> list[Field]:
    """Return the fields of a page's sheet from the top, then those of the elements that its file states."""
    fields = _fields_of(sheet) if sheet else []
    for typeset in elements_to_sheets(elements):
        fields += [replace(field, key_box=None, value_box=None) for field in _fields_of(typeset)]
    return fields


def _fields_of(sheet: Sheet) -> list[Field]:
    sheet = _at_usual_scale(sheet)
    page = _read_phrases(sheet)
    if not page.phrases:
        return []
    taken: set[Phrase] = set()
    ticks = label_boxes(page, taken)
    framed = pairs_in_frames(page, taken)
    free = [pair for pair in propose_pairs(page, find_records(sheet)) if _is_free(pair, taken)]
    pairs = choose_pairs(free, page)
    taken.update(phrase for pair in pairs for phrase in pair.phrases)
    pairs += blocks_under_labels(pairs, page, taken)
    grow_pairs(pairs, page, taken)
    ordered = sorted(ticks + framed + pairs, key=lambda pair: (round(pair.value.top), pair.value.left))
    return [_to_field(pair, sheet) for pair in ordered]


def _is_free(pair: Pair, taken: set[Phrase]) -> bool:
    """A check box's label may have a blank after it too, as "Other:" has."""
    is_asking = pair.key.has_colon or (pair.value.entered and pair.key.text[-1] != ".")
    return not any(phrase in taken and not (phrase is pair.key and is_asking) for phrase in pair.phrases)


def _at_usual_scale(sheet: Sheet) -> Sheet:
    """Keep the upright words, and scale a poster or an oversized scan to text of a usual size."""
    words = [w for w in sheet.words if not w.style.angle and w.style.size > 0 and math.isfinite(sum(w.rect))]
    size = median(word.style.size for word in words) if words else MAX_USUAL_SIZE_PT
    words = [w for w in words if w.confidence is None or w.style.size >= MAX_SPECK_SHARE * size]
    if MIN_USUAL_SIZE_PT <= size <= MAX_USUAL_SIZE_PT:
        return replace(sheet, words=words)
    factor = (MIN_USUAL_SIZE_PT + MAX_USUAL_SIZE_PT) / 2 / size
    matrix = scaling(factor, factor)
    styles = {style: replace(style, size=style.size * factor) for style in {word.style for word in words}}
    return Sheet(
        sheet.number,
        sheet.width * factor,
        sheet.height * factor,
        compose(invert(matrix), sheet.to_per_mille),
        [Word(w.text, *transform(w.rect, matrix), styles[w.style], w.confidence) for w in words],
        rulings=[transform(rect, matrix) for rect in sheet.rulings],
        shades=[(transform(rect, matrix), colour) for rect, colour in sheet.shades],
    )


def _read_phrases(sheet: Sheet) -> Neighbours:
    printed = split_off_blanks(with_amounts_joined(with_boxes_parted(sheet.words)))
    rulings = sheet_to_rulings(replace(sheet, rulings=sheet.rulings + printed.rulings))
    page = Neighbours(words_to_phrases(cut_at_blanks(printed.words, rulings), rulings), rulings)
    mark_writing_lines(page)
    mark_entries(page)
    phrases = join_pieces(page)
    mark_leaders(phrases, printed.leaders)
    phrases = without_item_numbers(Neighbours(phrases, rulings))
    return Neighbours(join_wrapped_lines(Neighbours(phrases, rulings)), rulings)


def _to_field(pair: Pair, sheet: Sheet) -> Field:
    key, value = pair.key, pair.value
    words = [word for line in key.lines + value.lines for word in line.words]
    legibility = sum(1.0 if word.confidence is None else word.confidence for word in words) / len(words)
    return Field(
        _tidy(key.text.replace("\n", " ")),
        "" if value.is_box else _tidy(value.text),
        value.text == TICKED if value.is_box else None,
        sheet.number,
        to_box(key.rect, sheet.to_per_mille),
        to_box(value.rect, sheet.to_per_mille),
        round(legibility * pair.likelihood, 3),
    )


def _tidy(text: str) -> str:
    return normalized(_STRAY_SIGN.sub("", text))
