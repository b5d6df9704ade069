"""Generated invoices and forms hold a floor on the fields that are found, and on those that are right."""

import re

from oatmill import extract
from tests.business.forms import make_page
from tests.pdfs import join_pdfs

# The rules were tuned on seeds below 1000.
SEEDS = range(1000, 1060)


def test_fields_of_generated_pages_are_found_and_right():
    pages = [make_page(seed) for seed in SEEDS]
    truth = {
        (number, *pair) for number, page in enumerate(pages, 1) for pair in (page.fields | page.ticks).items()
    }
    found = {
        (
            field.page_number,
            re.sub(r"^\d+\. | ?:$", "", field.key),
            " ".join(field.value.split()) if field.checked is None else field.checked,
        )
        for field in extract(join_pdfs(*[page.pdf() for page in pages]), exports="fields").fields
    }
    recall, precision = len(found & truth) / len(truth), len(found & truth) / len(found)
    assert recall >= 0.98
    assert precision >= 0.98
