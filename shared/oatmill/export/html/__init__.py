"""The `html` export and the API's web page. Each is one file: a frame, with the same `viewer/` in it.

The web page adds `page/`, which talks to the API. The scripts share one scope, in the order of their frame.
"""

import json
import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files

from oatmill.export import EXPORTS

_INCLUDE = re.compile(r"/\* include ([\w./]+) \*/")


@cache
def web_page() -> str:
    """Return the page at `GET /`."""
    offered = {
        name: {
            "suffix": export.suffix,
            "type": export.media_type,
            "several": export.may_be_several,
            "isText": export.is_text,
        }
        for name, export in EXPORTS.items()
    }
    return assembled("page.html").replace("/* exports */ {}", json.dumps(offered))


def script_hash() -> str:
    """Return what names the web page's one script in a content security policy, so that no other runs."""
    script = web_page().partition("<script>")[2].rpartition("</script>")[0]
    return f"sha256-{b64encode(sha256(script.encode()).digest()).decode()}"


@cache
def assembled(name: str) -> str:
    """Return a file of this folder, with the scripts and styles that it names written into it."""
    text = files(__name__).joinpath(name).read_text(encoding="utf-8")
    return _INCLUDE.sub(lambda found: assembled(found[1]), text)
