"""What the tests of the DOCX reader look at, for a document made of these blocks and parts."""

import oatmill
from tests.docx import docx


def elements(*blocks, **parts):
    return oatmill.extract(docx(*blocks, **parts), normalization=False).pages[0].elements


def texts(*blocks, **parts):
    return [element.text for element in elements(*blocks, **parts)]


def kinds(*blocks, **parts):
    return [(element.kind, element.text) for element in elements(*blocks, **parts)]


def text_and_warnings(data, **options):
    result = oatmill.extract(data, **options)
    return result.text().strip(), " ".join(result.metadata.warnings)
