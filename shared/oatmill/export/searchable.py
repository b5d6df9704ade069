"""The `searchable` export: the document as a PDF with invisible text, if its format could make one."""

from oatmill.export.interface import Contents, Files

PIECE_BYTES = 1 << 20


def write(contents: Contents) -> Files:
    if file := contents.searchable():
        yield iter(lambda: file.read(PIECE_BYTES), b"")
