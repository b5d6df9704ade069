"""These steps divide a region into columns, rows and cells."""
