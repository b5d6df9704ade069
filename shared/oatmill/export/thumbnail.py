"""The `thumbnail` export: a picture of the first page, if the format gave one."""

from oatmill.export.interface import Contents, Files


def write(contents: Contents) -> Files:
    if contents.info.thumbnail:
        yield [contents.info.thumbnail]
