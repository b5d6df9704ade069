from oatmill.layout.order.gutters import DrawingOrder, gutters_along
from oatmill.layout.order.whitespace import Channel, strips_of
from oatmill.layout.text.fragments import fragment_of
from oatmill.model import Style, Word


def test_channel_with_two_overlapping_lines_on_one_side_is_no_gutter():
    words = [Word("Oats", 10, 10, 40, 20, Style(10)), Word("Barley", 20, 14, 60, 24, Style(10))]
    strips = strips_of([fragment_of([word]) for word in words])
    assert list(gutters_along(Channel(70, 90, 0, 1), strips, DrawingOrder(words), 10)) == []
