"""PDFium's C interface, and quick ways into the calls that are made for each run or word."""

import ctypes
import json
from array import array
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import Any

import pypdfium2_raw as raw

__all__ = ["Handle", "floats_for", "handle", "pdfium_version", "quick", "raw", "wide_string"]

Handle = Any

raw.FPDF_InitLibrary()


@cache
def pdfium_version() -> str:
    fields = json.loads(Path(raw.__file__).with_name("version.json").read_bytes())
    return ".".join(str(fields[name]) for name in ("major", "minor", "build", "patch"))


def quick(name: str, result: Any = ctypes.c_int, *arguments: Any) -> Callable[..., Any]:
    """A call that keeps the GIL and, unless given types, converts no arguments: a third of the cost.

    Without types, pointers must be passed as made by `handle`; a bare int would be cut to 32 bits.
    """
    address = ctypes.cast(getattr(raw, name), ctypes.c_void_p).value
    function: Any = ctypes.PYFUNCTYPE(result, *arguments)(address or 0)
    if not arguments:
        function.argtypes = None
    return function  # type: ignore[no-any-return]


def handle(pointer: Any) -> Handle:
    """A pointer, or an address, in the form that `quick` calls take with the least work."""
    address = pointer if isinstance(pointer, int) else ctypes.cast(pointer, ctypes.c_void_p).value
    return ctypes.c_void_p.from_param(address)


def wide_string(call: Callable[..., int], *arguments: Any) -> str:
    """The result of a call that fills a UTF-16 buffer and returns the bytes it needs."""
    size = call(*arguments, None, 0)
    if size <= 2:
        return ""
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    call(*arguments, buffer, size)
    return bytes(buffer)[: size - 2].decode("utf-16-le", "replace")


class _Outputs:
    """Slots for many calls' results, with pointers made once, so that `map` runs the calls in C."""

    SLOTS = 1024

    def __init__(self, kind: Any) -> None:
        # A matrix has six numbers. Its last two, which nobody reads, spill into the next slot.
        self.values = (kind * (4 * self.SLOTS + 2))()
        self.view = memoryview(self.values).cast("B")
        self.code, step = kind._type_, ctypes.sizeof(kind)
        self.slot_bytes = 4 * step
        self.pointers = [
            [ctypes.byref(self.values, (4 * slot + field) * step) for slot in range(self.SLOTS)]
            for field in range(4)
        ]


_OUTPUTS = {"float": _Outputs(ctypes.c_float), "double": _Outputs(ctypes.c_double)}


def floats_for(
    call: Callable[..., Any], owner: Handle | None, items: Sequence[Any], kind: str, pointers: int = 4
) -> "array[float]":
    """Four numbers for each item, from `call(owner, item, *outputs)`, in one flat array.

    `pointers` is the number of outputs that the call takes: 1 if it fills a struct.
    """
    outputs = _OUTPUTS[kind]
    found = array(outputs.code)
    owners: list[Iterable[Handle]] = [] if owner is None else [repeat(owner)]
    for start in range(0, len(items), outputs.SLOTS):
        batch = items[start : start + outputs.SLOTS]
        deque(map(call, *owners, batch, *outputs.pointers[:pointers]), maxlen=0)
        found.frombytes(outputs.view[: outputs.slot_bytes * len(batch)])
    return found
