from PIL import Image, ImageOps

from oatmill import extract
from tests.pdfs import PROSE, add_image, content_pdf, picture_of, show, show_lines


def label(text):
    return picture_of(content_pdf(show(text, size=20))).crop((180, 140, 720, 230))


def test_pictures_that_differ_only_in_their_masks_are_no_repeats():
    texts = ["Revenue rose", "Losses doubled", "Revenue rose"]

    def edit(pdf):
        for page, text in zip(pdf.pages, texts, strict=True):
            add_image(pdf, page, "Mask", ImageOps.invert(label(text)))
            add_image(pdf, page, "Ink", Image.new("L", label(text).size))
            page.Resources.XObject.Ink.SMask = page.Resources.XObject.Mask

    pages = (show_lines(PROSE) + f"{width} 0 0 {width / 6} 72 500 cm /Ink Do" for width in (194, 194, 240))
    result = extract(content_pdf(*pages, edit=edit), ocr_images=True)
    assert [text in page.text for text, page in zip(texts, result.pages, strict=True)] == [True, True, False]


def test_metadata_names_the_pages_whose_pictures_were_not_read():
    pictures = ("", "24 0 0 24 72 500 cm /P Do", "194 0 0 32 72 500 cm /P Do")
    pdf = content_pdf(
        *(show_lines(PROSE) + picture for picture in pictures),
        edit=lambda pdf: [add_image(pdf, page, "P", label("Organic oats")) for page in pdf.pages],
    )
    result = extract(pdf)
    assert (result.metadata.unread_picture_pages, result.warnings) == ([3], [])
    assert extract(pdf, ocr_images=True).metadata.unread_picture_pages == []
