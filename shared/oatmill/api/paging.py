"""The `limit` and `cursor` of the routes that list."""

import base64
import re
from typing import Any

from oatmill.api.replies import bad_request
from oatmill.api.request import whole_number

USUAL_LIMIT, MAX_LIMIT = 25, 100
PARAMETERS: dict[str, dict[str, Any]] = {
    "limit": {"type": "integer", "minimum": 1, "maximum": MAX_LIMIT, "default": USUAL_LIMIT},
    "cursor": {"type": "string", "description": "From the previous page"},
}
TIME_PATTERN = "[0-9T:.Z-]{27}"
# Where a page ended in a list of uploads.
POSITION_PATTERN = f"{TIME_PATTERN}#[0-9a-f]{{16}}"


def read_limit(typed: object | None) -> int:
    return whole_number("limit", USUAL_LIMIT if typed is None else typed, MAX_LIMIT)


def write_cursor(place: str | None) -> str | None:
    return base64.urlsafe_b64encode(place.encode()).decode().rstrip("=") if place else None


def read_cursor(cursor: str | None, pattern: str) -> str | None:
    if cursor is None:
        return None
    try:
        if re.fullmatch(pattern, place := base64.urlsafe_b64decode(cursor.strip() + "==").decode()):
            return place
    except ValueError:
        pass
    raise bad_request("The cursor is not one that this API gave. Pass it on unchanged.")
