"""Bring together the parts of a table that runs over pages, for the exports that write it as one."""

from collections.abc import Iterable, Iterator
from tempfile import SpooledTemporaryFile
from typing import IO

import msgspec

from oatmill.model import Element, Section
from oatmill.model.grid import count_columns

# What stands between the parts of a long table waits on disk past this size.
MAX_HELD_BYTES = 1 << 20

_decode = msgspec.json.Decoder(list[Element]).decode


def carries_on(earlier: Element | None, later: Element) -> bool:
    """Tell whether two elements are successive parts of a table. A caller may have edited the pages."""
    return bool(
        earlier
        and earlier.runs_on
        and later.continues
        and earlier.page_number + 1 == later.page_number
        and earlier.cells
        and later.cells
        and count_columns(earlier.cells) == count_columns(later.cells)
    )


def rejoined(sections: Iterable[Section]) -> Iterator[list[Element]]:
    """Yield all elements in runs from one page each. What stands between a table's parts follows the last.

    A part that runs on ends its run, and the next part is a run of its own.
    """
    table: Element | None = None
    with SpooledTemporaryFile(MAX_HELD_BYTES) as held:
        for section in sections:
            rest = section.elements
            if table:
                at = next((at for at, element in enumerate(rest) if carries_on(table, element)), None)
                if at is not None:
                    table = rest[at]
                    _hold(rest[:at], held)
                    yield [table]
                    rest = rest[at + 1 :]
                    if table.runs_on:
                        _hold(rest, held)
                        continue
                yield from _release(held)
            end = next((at for at, element in enumerate(rest, 1) if element.runs_on), None)
            yield rest[:end]
            table = rest[end - 1] if end else None
            _hold(rest[end:] if end else [], held)
        yield from _release(held)


def _hold(elements: list[Element], held: IO[bytes]) -> None:
    if elements:
        held.write(msgspec.json.encode(elements) + b"\n")


def _release(held: IO[bytes]) -> Iterator[list[Element]]:
    if held.tell():
        held.seek(0)
        yield from map(_decode, held)
        held.seek(0)
        held.truncate()
