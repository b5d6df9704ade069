"""Reading PDF: PDFium for pages, pikepdf for repair and for what PDFium does not tell."""
