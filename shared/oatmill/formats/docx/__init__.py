"""From a DOCX to elements, in document order.

`package` opens the zip and its XML. `document` puts the body, notes, headers and footers in order; each is
a `story` of paragraphs and `tables`, and `runs` reads the text within a paragraph.
"""
