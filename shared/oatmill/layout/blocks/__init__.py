"""These steps gather lines into paragraphs, tell their roles, and make elements of them."""
