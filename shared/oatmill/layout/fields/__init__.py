"""This package pairs a page's labels with their values and check boxes. `find` lists the steps."""

from oatmill.layout.fields.find import find_fields

__all__ = ["find_fields"]
