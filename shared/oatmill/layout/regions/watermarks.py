"""Find large, level type that is stamped across a page's text."""

from oatmill.layout.passage import Passage, passage_of
from oatmill.layout.text.fragments import Fragment

# Over the text's size. A heading may be as large, but no text runs through it.
MIN_WATERMARK_RATIO = 2.5
MIN_CROSSED_LINES = 2
MIN_WATERMARK_LETTERS = 3
# A page with more large lines than this is a poster.
MAX_WATERMARKS = 12


def split_off_watermarks(fragments: list[Fragment]) -> tuple[list[Passage], list[Fragment]]:
    sizes = sorted([fragment.size for fragment in fragments])
    if not sizes or sizes[-1] < (least := MIN_WATERMARK_RATIO * sizes[len(sizes) // 2]):
        return [], fragments
    large = [f for f in fragments if f.size >= least and len(f.text) >= MIN_WATERMARK_LETTERS]
    stamps = (
        [f for f in large if _crossed(f, fragments) >= MIN_CROSSED_LINES]
        if len(large) <= MAX_WATERMARKS
        else []
    )
    return [passage_of([stamp], "watermark") for stamp in stamps], [f for f in fragments if f not in stamps]


def _crossed(stamp: Fragment, fragments: list[Fragment]) -> int:
    left, right = stamp.left + stamp.size / 2, stamp.right - stamp.size / 2
    return sum(
        stamp.top < (f.top + f.bottom) / 2 < stamp.bottom and f.left < right and f.right > left
        for f in fragments
        if f.size < stamp.size
    )
