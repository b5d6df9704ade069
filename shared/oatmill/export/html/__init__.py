"""The `html` export and the API's web page. Both are one file, made of a frame and the same viewer."""

import json
import re
from functools import cache
from importlib.resources import files

from oatmill.export import EXPORTS

_INCLUDE = re.compile(r"/\* include ([\w.]+) \*/")
# The page asks for these when a file is dropped. Any other waits for its button, so that it neither slows the
# first reply nor takes it past its limit.
_AT_ONCE = ("oats", "text", "markdown", "tagged", "document", "chunks", "metadata", "html")


def web_page() -> str:
    """Return the page at `GET /`."""
    offered = {
        name: {
            "suffix": export.suffix,
            "type": export.media_type,
            "several": export.may_be_several,
            "atOnce": name in _AT_ONCE,
        }
        for name, export in EXPORTS.items()
        if export.is_text
    }
    return assembled("page.html").replace("{/* exports */}", json.dumps(offered))


@cache
def assembled(name: str) -> str:
    """Return a file of this folder, with the scripts and styles that it names written into it."""
    text = files(__name__).joinpath(name).read_text(encoding="utf-8")
    return _INCLUDE.sub(lambda found: assembled(found[1]), text)
