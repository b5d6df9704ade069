"""Annotations and form fields for tests, as plain dictionaries until `annotated` puts them into a PDF."""

import warnings

from pikepdf import Array, Dictionary, Name, PageCopyWarning

from tests.pdfs import content_pdf, show

LABELS = show("Name:") + show("Town:", y=690)
PASSWORD, PUSH_BUTTON, COMBO, COMB = 1 << 13, 1 << 16, 1 << 17, 1 << 24


def annotated(*annotations, content=LABELS, listed=True, form=None, edit=None, **keys):
    """A page with these annotations.

    Each may have `shows`, the content of its appearance, and `look`, its keys.
    """

    def add(pdf):
        page = pdf.pages[0].obj
        page.Annots = Array([_made(pdf, dict(one), page.Resources) for one in annotations])
        if listed:
            fields = [one.get("/Parent", one) for one in page.Annots if one.Subtype == Name.Widget]
            pdf.Root.AcroForm = Dictionary(Fields=fields, DA="/F 10 Tf", **form or {})
        if edit:
            edit(pdf)

    with warnings.catch_warnings(action="ignore", category=PageCopyWarning):
        return content_pdf(content, edit=add, **keys)


def _made(pdf, keys, resources):
    shows, look = keys.pop("shows", None), keys.pop("look", {})
    if shows is not None:
        left, low, right, high = keys["Rect"]
        look = {"Subtype": Name.Form, "BBox": [0, 0, right - left, high - low], "Resources": resources} | look
        keys["AP"] = Dictionary(N=pdf.make_stream(shows.encode("latin-1"), **look))
    annotation = pdf.make_indirect(Dictionary(Type=Name.Annot, **keys))
    if "/Parent" in annotation:
        annotation.Parent = pdf.make_indirect(Dictionary(annotation.Parent))
        annotation.Parent.Kids = [annotation]
    return annotation


def widget(y=720, **more):
    return {"Subtype": Name.Widget, "Rect": [115, y - 4, 300, y + 12]} | more


def field(name, value, y=720, **more):
    return widget(y, FT=Name.Tx, T=name, V=value) | more


def typed(text, x=2, y=4):
    return show(text, x, y, size=10)
