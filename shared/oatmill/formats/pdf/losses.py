"""Whether all that a page draws is still in the file."""

import re

import pikepdf

from oatmill.formats.pdf.prescan import inflates

MAX_TREE_DEPTH = 64
_LENGTH_SLACK_BYTES = 8
# A font or a picture that a content stream names.
_USE = re.compile(rb"(/[^\s/\[\]()<>]+)\s+(?:[-\d.]+\s+)?(Do|Tf)\b")
_RESOURCE_KINDS = {b"Do": "/XObject", b"Tf": "/Font"}


def has_lost_content(page: pikepdf.Object) -> bool:
    contents = page.get("/Contents")
    if contents is None:
        return _is_gone(page, "/Contents")
    streams = list(contents) if isinstance(contents, pikepdf.Array) else [contents]
    return not _draws_whole(streams, inherited(page, "/Resources"), set())


def _draws_whole(
    streams: list[pikepdf.Object], resources: pikepdf.Object | None, seen: set[tuple[int, int]]
) -> bool:
    """Tell whether content streams are whole, and so are the fonts, pictures and forms that they name."""
    if not all(map(_is_whole, streams)):
        return False
    content = b"\n".join(stream.read_bytes() for stream in streams)
    for name, operator in set(_USE.findall(content)):
        item = _resource(resources, _RESOURCE_KINDS[operator], name)
        if item is None or not _is_whole(item):
            return False
        if operator == b"Tf" and not _has_whole_map(item):
            return False
        if item.get("/Subtype") == pikepdf.Name.Form and item.objgen not in seen:
            seen.add(item.objgen)
            if not _draws_whole([item], item.get("/Resources", resources), seen):
                return False
    return True


def _has_whole_map(font: pikepdf.Object) -> bool:
    letters = font.get("/ToUnicode")
    return not _is_gone(font, "/ToUnicode") and (
        not isinstance(letters, pikepdf.Stream) or _is_whole(letters)
    )


def _is_gone(owner: pikepdf.Object, key: str) -> bool:
    # A reference to an object that is gone reads as None, and only `as_dict` still lists its key.
    return owner.get(key) is None and key in owner.as_dict().keys()  # noqa: SIM118


def inherited(node: pikepdf.Object | None, key: str) -> pikepdf.Object | None:
    for _ in range(MAX_TREE_DEPTH):
        if node is None or key in node:
            break
        node = node.get("/Parent")
    return None if node is None else node.get(key)


def _resource(resources: pikepdf.Object | None, kind: str, name: bytes) -> pikepdf.Object | None:
    group = None if resources is None else resources.get(kind)
    return None if group is None else group.get(str(pikepdf.Object.parse(name)))


def _is_whole(item: pikepdf.Object | None) -> bool:
    if not isinstance(item, pikepdf.Stream):
        return isinstance(item, pikepdf.Dictionary) and "/Length" not in item
    data, filters = item.read_raw_bytes(), item.get("/Filter")
    first = filters[0] if isinstance(filters, pikepdf.Array) and len(filters) else filters
    stated = item.get("/Length")
    if first == pikepdf.Name.FlateDecode and data.strip():
        return inflates(data)
    # qpdf finds the real end of a stream that was cut off. A few bytes less are only a careless producer.
    return stated is None or len(data) >= int(stated) - _LENGTH_SLACK_BYTES
