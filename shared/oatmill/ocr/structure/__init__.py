"""Find in a straightened picture what a native page states: rulings, shades, check boxes and type.

All is measured in pixels, and in letters: the height of the picture's own capitals.
"""
