"""These searches propose the regions in which a table may be."""
