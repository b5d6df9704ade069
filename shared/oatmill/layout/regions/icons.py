"""Find icons that are typed, such as a warning sign, so that they stay out of the lines beside them."""

import re

from oatmill.geometry import holds_centre, union
from oatmill.layout.passage import Passage
from oatmill.layout.text.fragments import Fragment
from oatmill.model import Style

# An icon spans two lines or more; a bullet or a check box is about as large as its text.
MIN_ICON_RATIO = 2.0
# More are a pattern or a font's specimen.
MAX_ICONS = 20

# Geometric shapes, symbols and dingbats, without the check boxes.
_SIGN = re.compile(r"[\u25a0-\u260f\u2613-\u27bf]\W{0,3}")


def split_off_icons(fragments: list[Fragment], body: Style) -> tuple[list[Passage], list[Fragment]]:
    """Return each icon with the words that are printed on it, and the other fragments."""
    least = MIN_ICON_RATIO * body.size
    signs = [f for f in fragments if f.size >= least and _SIGN.fullmatch(f.text)]
    icons = []
    for sign in signs if len(signs) <= MAX_ICONS else ():
        if own := [f for f in fragments if holds_centre(sign.rect, f.rect)]:
            icons.append(Passage("paragraph", own, *union(f.rect for f in own), is_inset=True))
            fragments = [f for f in fragments if f not in own]
    return icons, fragments
