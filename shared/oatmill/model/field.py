"""A label on a page, paired with its value or its check box."""

from msgspec import Struct

from oatmill.geometry import Box


class Field(Struct, frozen=True, gc=False):
    key: str  # the label, as printed
    value: str  # as printed, with a newline between its lines; empty for a check box
    checked: bool | None  # None unless it is a check box
    page_number: int
    key_box: Box | None  # a DOCX has no boxes
    value_box: Box | None  # around the value, or the check box
    confidence: float  # 0 to 1: how sure it is that the two belong together
