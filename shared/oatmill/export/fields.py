"""The `fields` export: labels with their values and check boxes."""

from collections.abc import Iterator

import msgspec

from oatmill.export.interface import Contents, Files
from oatmill.model import Field


def write(contents: Contents) -> Files:
    yield _pieces(contents)


def all_fields(contents: Contents) -> Iterator[Field]:
    for page in contents.pages:
        yield from contents.fields(page.report.page_number)


def _pieces(contents: Contents) -> Iterator[bytes]:
    """Write a line for each field."""
    yield msgspec.json.encode({"sha256": contents.info.sha256, "fields": []}).removesuffix(b"]}")
    for position, field in enumerate(all_fields(contents)):
        yield (b",\n" if position else b"\n") + msgspec.json.encode(field)
    yield b"\n]}\n"
