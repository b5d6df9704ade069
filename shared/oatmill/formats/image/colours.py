"""Bring a picture of any depth, colour space or transparency to what a viewer shows."""

from PIL import Image, ImageStat

# A file of 16 bits often holds the 10, 12 or 14 of its sensor.
_DEPTHS = (8, 10, 12, 14, 16)
# Print of a lighter grey than this is lost on white.
MAX_INK_GREY = 200
# Where more than this share is opaque, the picture has its own paper.
MAX_INK_SHARE = 0.4
_GREY_MODES = ("1", "L", "LA", "La")


def flattened(image: Image.Image) -> Image.Image:
    """Return the picture as mode 1, L or RGB, without transparency. It may be the same object."""
    if image.mode.startswith(("I", "F")):
        return _eight_bits(image)
    if image.mode == "LAB":
        return image.getchannel("L")
    mode = "L" if image.mode in _GREY_MODES else "RGB"
    if image.has_transparency_data:
        return _on_paper(image if image.mode == f"{mode}A" else image.convert(f"{mode}A"), mode)
    return image if image.mode in ("1", mode) else image.convert(mode)


def _eight_bits(image: Image.Image) -> Image.Image:
    """Pillow's own conversion cuts off at 255, which turns nearly all of such a picture white."""
    wide = image if image.mode in ("I", "I;16", "F") else image.convert("I")
    lightest = wide.getextrema()[1]
    assert not isinstance(lightest, tuple)
    whites = [1] * (image.mode == "F") + [2**depth - 1 for depth in _DEPTHS]
    white = next((white for white in whites if lightest <= white), lightest)
    return wide.point(lambda value: value * (255 / white) + 0.5).convert("L")


def _on_paper(image: Image.Image, mode: str) -> Image.Image:
    alpha = image.getchannel("A")
    is_bare_print = 0 < ImageStat.Stat(alpha).mean[0] <= 255 * MAX_INK_SHARE
    is_light = is_bare_print and _is_all_light(image.convert("L"), alpha)
    paper = Image.new(mode, image.size, "black" if is_light else "white")
    paper.paste(image, mask=alpha)
    return paper


def _is_all_light(grey: Image.Image, alpha: Image.Image) -> bool:
    greys = grey.histogram(alpha.point([255 * (opacity > 127) for opacity in range(256)]))
    return any(greys) and not any(greys[:MAX_INK_GREY])
