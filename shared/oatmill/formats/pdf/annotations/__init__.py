"""What a viewer shows on top of a page: form fields, typed notes, stamps, comments and links."""

from oatmill.formats.pdf.annotations.comments import read_comments
from oatmill.formats.pdf.annotations.handles import annotations, hiding_annotations
from oatmill.formats.pdf.annotations.links import read_links
from oatmill.formats.pdf.annotations.note import PICTURED, Note
from oatmill.formats.pdf.annotations.printed_boxes import with_boxes_ticked, without_covered_boxes
from oatmill.formats.pdf.annotations.reading import hide_passwords, read_notes

__all__ = [
    "PICTURED",
    "Note",
    "annotations",
    "hide_passwords",
    "hiding_annotations",
    "read_comments",
    "read_links",
    "read_notes",
    "with_boxes_ticked",
    "without_covered_boxes",
]
