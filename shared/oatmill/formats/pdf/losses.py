"""Whether all that a page draws is still in the file."""

import re
from difflib import get_close_matches

import pikepdf

from oatmill.formats.pdf.filters import ASCII_FILTERS, FLATE, inflates
from oatmill.formats.pdf.syntax import is_sound_content

MAX_TREE_DEPTH = 64
_LENGTH_SLACK_BYTES = 8
# A font or a picture that a content stream names.
_USE = re.compile(rb"(/[^\s/\[\]()<>]+)\s+(?:[-\d.]+\s+)?(Do|Tf)\b")
_RESOURCE_KINDS = {b"Do": "/XObject", b"Tf": "/Font"}
_DRAWN_KINDS = ("/Form", "/Image", "/PS")
_UNCHECKED_FILTERS = (b"/LZWDecode", b"/LZW", b"/RunLengthDecode", b"/RL")
_ALL_BUT_LOSSY = pikepdf.StreamDecodeLevel.specialized
# A key this like /Contents differs from it in a letter or two.
_MIN_KEY_LIKENESS = 0.75


def has_lost_content(page: pikepdf.Object) -> bool:
    contents = page.get("/Contents")
    if contents is None:
        # qpdf makes up a key for a value that has none.
        keys = list(page.as_dict().keys())
        is_misspelt = bool(get_close_matches("/Contents", keys, cutoff=_MIN_KEY_LIKENESS))
        is_page = str(page.get("/Type", "/Page")) == "/Page"
        return is_misspelt or not is_page or any(key.startswith("/QPDFFake") for key in keys)
    streams = list(contents) if isinstance(contents, pikepdf.Array) else [contents]
    return not _draws_whole(streams, inherited(page, "/Resources"), set())


def _draws_whole(
    streams: list[pikepdf.Object], resources: pikepdf.Object | None, seen: set[tuple[int, int]]
) -> bool:
    """Tell whether content streams are whole, and so are the fonts, pictures and forms that they name."""
    states = [isinstance(stream, pikepdf.Stream) and _is_whole(stream) for stream in streams]
    if False in states:
        return False
    content = b"\n".join(stream.read_bytes(_ALL_BUT_LOSSY) for stream in streams)
    has_checksums = all(states) and all(set(FLATE).intersection(_filters(stream)) for stream in streams)
    if not has_checksums and not is_sound_content(content):
        return False
    for name, operator in set(_USE.findall(content)):
        item = _resource(resources, _RESOURCE_KINDS[operator], name)
        if item is None or _is_whole(item) is False:
            return False
        if operator == b"Tf" and not _has_whole_map(item):
            return False
        if operator == b"Do" and str(item.get("/Subtype")) not in _DRAWN_KINDS:
            return False
        if item.get("/Subtype") == pikepdf.Name.Form and item.objgen not in seen:
            seen.add(item.objgen)
            if not _draws_whole([item], item.get("/Resources", resources), seen):
                return False
    return True


def _has_whole_map(font: pikepdf.Object) -> bool:
    letters = font.get("/ToUnicode")
    return not _is_gone(font, "/ToUnicode") and (
        not isinstance(letters, pikepdf.Stream) or _is_whole(letters) is not False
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


def _is_whole(item: pikepdf.Object | None) -> bool | None:
    """Tell whether a stream or dictionary is whole, as `inflates` does. A broken filter raises."""
    if not isinstance(item, pikepdf.Stream):
        return isinstance(item, pikepdf.Dictionary) and "/Length" not in item
    data = stored = item.read_raw_bytes()
    filters = _filters(item)
    for name in filters if set(FLATE).intersection(filters) or item.get("/Subtype") != "/Image" else ():
        if not data.strip():
            break
        if name in FLATE:
            return inflates(data)
        if name in ASCII_FILTERS:
            data = ASCII_FILTERS[name](data)
        elif name in _UNCHECKED_FILTERS:
            with pikepdf.new() as scratch:
                data = scratch.make_stream(data, Filter=pikepdf.Name(name.decode())).read_bytes(
                    _ALL_BUT_LOSSY
                )
        else:
            break
    # qpdf finds the real end of a stream that was cut off. A few bytes less are only a careless producer.
    stated = item.get("/Length")
    return stated is None or len(stored) >= int(stated) - _LENGTH_SLACK_BYTES


def _filters(stream: pikepdf.Object) -> list[bytes]:
    filters = stream.get("/Filter", pikepdf.Array())
    return [name.unparse() for name in (filters if isinstance(filters, pikepdf.Array) else [filters])]
