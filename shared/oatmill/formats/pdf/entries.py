"""Read pikepdf's objects where a file may have one of the wrong kind, or none."""

from typing import Any

from pikepdf import Array, Dictionary, Name, Stream, String


def entry(node: Any, key: str) -> Any:
    # Asking first is quicker: pikepdf's `get` raises and catches an exception for a missing key.
    return node[key] if isinstance(node, Dictionary | Stream) and key in node else None


def items(value: Any) -> list[Any]:
    """Return an array's items. A lone value stands for an array of one."""
    return list(value.as_list()) if isinstance(value, Array) else [] if value is None else [value]


def as_text(value: Any) -> str:
    if isinstance(value, Stream):
        return str(String(value.read_bytes()))
    if isinstance(value, Name):
        return bytes(value)[1:].decode("utf-8", "replace")
    return "" if value is None or isinstance(value, Array | Dictionary) else str(value)
