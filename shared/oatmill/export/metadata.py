"""The `metadata` export: hashes, properties, and how each page was read."""

import msgspec

from oatmill.export.interface import Contents, Files


def write(contents: Contents) -> Files:
    yield [msgspec.json.format(msgspec.json.encode(contents.metadata)), b"\n"]
