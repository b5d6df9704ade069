"""Rectangles and maps of the plane."""

import pickle

from oatmill.geometry import Projection, area, intersection, transform


def test_projection_keeps_its_perspective_when_it_is_pickled():
    projection = Projection([(2.0, 0.0, 1.0), (0.0, 2.0, 1.0), (0.25, 0.0, 1.0)])
    copy = pickle.loads(pickle.dumps(projection))
    assert copy == projection
    assert transform((4, 4, 4, 4), copy) == (4.5, 4.5, 4.5, 4.5)


def test_rectangles_that_are_apart_both_ways_share_no_area():
    assert area(intersection((0, 0, 2, 2), (5, 5, 9, 9))) == 0
    assert area(intersection((0, 0, 7, 8), (5, 5, 9, 9))) == 6
