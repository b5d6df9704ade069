"""These steps need the whole document: running heads, heading levels, hyphens and running text."""
