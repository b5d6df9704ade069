"""Reading pictures of text with Tesseract."""
