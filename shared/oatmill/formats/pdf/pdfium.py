"""PDFium's C interface, as pypdfium2 declares it."""

import ctypes
import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import pypdfium2_raw as raw

__all__ = ["pdfium_version", "raw", "wide_string"]

raw.FPDF_InitLibrary()


@cache
def pdfium_version() -> str:
    fields = json.loads(Path(raw.__file__).with_name("version.json").read_bytes())
    return ".".join(str(fields[name]) for name in ("major", "minor", "build", "patch"))


def wide_string(call: Callable[..., int], *arguments: Any) -> str:
    """Return the result of a call that fills a UTF-16 buffer and returns the bytes it needs."""
    size = call(*arguments, None, 0)
    if size <= 2:
        return ""
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    call(*arguments, buffer, size)
    return bytes(buffer)[: size - 2].decode("utf-16-le", "replace")
