"""The words that OCR read on a page, as a searchable PDF lays them over it."""

from msgspec import Struct

from oatmill.geometry import Matrix


class PlacedWord(Struct, frozen=True, array_like=True, gc=False):
    text: str
    # To thousandths of the displayed page, from where x runs along the baseline from 0 to 1, and y up in ems.
    place: Matrix


class TextLayer(Struct, frozen=True, array_like=True):
    words: list[PlacedWord]
    replaces_text: bool  # OCR read what the page's own text draws too
