"""The `html` export and the API's web page. Both are one file, made of a frame and the same viewer."""

import re
from functools import cache
from importlib.resources import files

_INCLUDE = re.compile(r"/\* include ([\w.]+) \*/")


def web_page() -> str:
    """Return the page at `GET /`."""
    return assembled("page.html")


@cache
def assembled(name: str) -> str:
    """Return a file of this folder, with the scripts and styles that it names written into it."""
    text = files(__name__).joinpath(name).read_text(encoding="utf-8")
    return _INCLUDE.sub(lambda found: assembled(found[1]), text)
