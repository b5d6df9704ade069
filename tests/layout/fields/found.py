"""Pages for the tests of fields, and what is found on them. Positions are points from the top left."""

from oatmill import extract
from tests.pdfs import content_pdf


def fields_of(*content):
    return extract(content_pdf("".join(content)), exports="fields", use_ocr=False).fields


def as_pairs(fields):
    return [(field.key, field.value if field.checked is None else field.checked) for field in fields]


def pairs_on(*content):
    return as_pairs(fields_of(*content))
