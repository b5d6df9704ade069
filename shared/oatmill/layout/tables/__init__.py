"""This package finds a page's tables, from its words, rulings and shading. `find` lists the steps."""

from oatmill.layout.tables.find import split_off_tables
from oatmill.layout.tables.table import Table, TableCell

__all__ = ["Table", "TableCell", "split_off_tables"]
