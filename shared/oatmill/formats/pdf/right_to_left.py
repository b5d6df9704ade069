"""Hebrew and Arabic words whose letters PDFium leaves as they were drawn, from left to right."""

from oatmill.geometry import Rect
from oatmill.model.sheet import RIGHT_TO_LEFT

Letter = tuple[str, Rect]


def in_writing_order(letters: list[Letter]) -> list[Letter]:
    """The letters of an upright word, turned round if their places show that they run the wrong way."""
    own = [at for at, (letter, _) in enumerate(letters) if RIGHT_TO_LEFT.match(letter)]
    if len(own) < 2:
        return letters
    first, last = own[0], own[-1]
    left, _, right, _ = letters[first][1]
    if letters[last][1][0] <= (left + right) / 2:
        return letters
    before, core, after = letters[:first], letters[first : last + 1], letters[last + 1 :]
    if any(letter.isalnum() and not RIGHT_TO_LEFT.match(letter) for letter, _ in letters):
        return before + core[::-1] + after
    # A sign on the left ends the word, wherever PDFium has put it.
    signs = sorted(before + after, key=lambda letter: -letter[1][0])
    return [s for s in signs if s[1][0] > left] + core[::-1] + [s for s in signs if s[1][0] <= left]
