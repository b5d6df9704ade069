"""Whether the layer that an annotation is on shows on screen. PDFium draws it either way."""

from functools import cached_property
from typing import Any

from pikepdf import Dictionary

from oatmill.formats.pdf.entries import as_text, entry, items


class Layers:
    """A file's optional content, in its default configuration."""

    def __init__(self, root: Any) -> None:
        self._defaults = entry(entry(root, "/OCProperties"), "/D")

    def hide(self, owner: Any) -> bool:
        """Tell whether an annotation or a form is on a layer that is off."""
        content = entry(owner, "/OC")
        if not isinstance(content, Dictionary) or self._defaults is None:
            return False
        if "/OCGs" not in content:
            return as_text(entry(content, "/Type")) != "OCMD" and not self._is_on(content)
        states = [self._is_on(group) for group in items(content.OCGs) if isinstance(group, Dictionary)]
        shows = {"AllOn": all(states), "AnyOff": not all(states), "AllOff": not any(states)}
        return bool(states) and not shows.get(as_text(entry(content, "/P")), any(states))

    def _is_on(self, group: Dictionary) -> bool:
        # A watermark that is only for print says so here.
        if as_text(entry(entry(entry(group, "/Usage"), "/View"), "/ViewState")) == "OFF":
            return False
        return self._listed.get(group.objgen, as_text(entry(self._defaults, "/BaseState")) != "OFF")

    @cached_property
    def _listed(self) -> dict[tuple[int, int], bool]:
        return {
            group.objgen: key == "/ON"
            for key in ("/ON", "/OFF")
            for group in items(entry(self._defaults, key))
            if isinstance(group, Dictionary)
        }
