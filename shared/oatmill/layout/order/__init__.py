"""These steps find a page's columns, and the order in which they are read."""
