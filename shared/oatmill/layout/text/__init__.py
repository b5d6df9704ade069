"""These steps gather words into fragments and lines, and know markers and writing systems."""
