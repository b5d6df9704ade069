"""What an annotation stores, whatever it shows.

A widget inherits from its parents, listed in a form or not.
"""

import re
from enum import Enum, auto
from typing import Any

from pikepdf import Dictionary, Name

from oatmill.formats.pdf.annotations.handles import clean_lines
from oatmill.formats.pdf.entries import as_text, entry, items
from oatmill.formats.pdf.losses import MAX_TREE_DEPTH
from oatmill.formats.pdf.rich_text import without_markup

_PASSWORD, _PUSH_BUTTON, _COMBO, _COMB = 1 << 13, 1 << 16, 1 << 17, 1 << 24
_FONT_SIZE = re.compile(r"(\d{1,3}(?:\.\d*)?)\s+Tf")
# The standard's names of the stamps that a viewer draws itself if they have no appearance.
_STANDARD_STAMP = re.compile(
    "Approved|AsIs|Confidential|Departmental|Draft|Experimental|Expired|Final|ForComment"
    "|ForPublicRelease|NotApproved|NotForPublicRelease|Sold|TopSecret"
)


class FieldKind(Enum):
    TEXT = auto()
    PASSWORD = auto()
    CHECK_BOX = auto()  # or a radio button
    PUSH_BUTTON = auto()
    DROPDOWN = auto()
    LIST_BOX = auto()
    SIGNATURE = auto()


class Field:
    def __init__(self, widget: Dictionary) -> None:
        self._widget, self._lineage = widget, [widget]
        while len(self._lineage) < MAX_TREE_DEPTH and "/Parent" in self._lineage[-1]:
            if not isinstance(parent := self._lineage[-1].get("/Parent"), Dictionary):
                break
            self._lineage.append(parent)
        flags = [own for node in self._lineage if isinstance(own := entry(node, "/Ff"), int)]
        self._flags = flags[0] if flags else 0
        self.kind = self._kind(is_masked=any(own & _PASSWORD for own in flags))

    def get(self, key: str) -> Any:
        for node in self._lineage:
            if key in node:
                return node.get(key)
        return None

    def _kind(self, is_masked: bool) -> FieldKind:
        kind = as_text(self.get("/FT"))
        if kind == "Btn" or (not kind and "/AS" in self._widget):
            return FieldKind.PUSH_BUTTON if self._flags & _PUSH_BUTTON else FieldKind.CHECK_BOX
        if kind == "Ch":
            return FieldKind.DROPDOWN if self._flags & _COMBO else FieldKind.LIST_BOX
        if kind == "Sig":
            return FieldKind.SIGNATURE
        return FieldKind.PASSWORD if is_masked else FieldKind.TEXT

    @property
    def is_comb(self) -> bool:
        """Tell whether each letter has a cell of its own."""
        return self.kind is FieldKind.TEXT and bool(self._flags & _COMB)

    @property
    def is_formatted(self) -> bool:
        """Tell whether a script turns the value into what is shown."""
        return any(entry(node.get("/AA"), "/F") is not None for node in self._lineage)

    @property
    def is_ticked(self) -> bool:
        """Tell whether the widget is in a state other than Off that it has a look for."""
        looks = entry(self._widget.get("/AP"), "/N")
        state = self.get("/AS")
        if state is None:
            state = self.get("/V")
            # The buttons of a group share one value, and only their looks tell whose it is.
            if not isinstance(looks, Dictionary) and len(items(self.get("/Kids"))) > 1:
                return False
        if as_text(state).casefold() in ("", "off"):
            return False
        key = state if isinstance(state, Name) else f"/{as_text(state)}"
        return not isinstance(looks, Dictionary) or not len(looks) or key in looks

    @property
    def value(self) -> str:
        """Return what a viewer would write into the widget."""
        if self.kind is FieldKind.TEXT:
            return clean_lines(as_text(self.get("/V")) or without_markup(as_text(self.get("/RV"))))
        if self.kind in (FieldKind.DROPDOWN, FieldKind.LIST_BOX):
            return clean_lines(", ".join(filter(str.strip, self._chosen_labels())))
        if self.kind is FieldKind.PUSH_BUTTON:
            return clean_lines(as_text(entry(self._widget.get("/MK"), "/CA")))
        return ""

    def _chosen_labels(self) -> list[str]:
        stored = self.get("/V")
        values = [as_text(one) for one in items(stored)]
        pairs = filter(None, map(items, items(self.get("/Opt"))))
        options = [(as_text(pair[0]), as_text(pair[-1])) for pair in pairs]
        # Options may share a value, and then only the indexes tell which is chosen.
        indexed = [
            options[at] for at in items(self.get("/I")) if isinstance(at, int) and 0 <= at < len(options)
        ]
        if stored is None and self.kind is FieldKind.LIST_BOX:
            return [label for _, label in indexed]
        labels = dict([*reversed(options), *indexed])
        return [labels.get(value, value) for value in values]


def typed_text(annotation: Dictionary) -> str:
    """Return what was typed into a FreeText annotation."""
    return clean_lines(as_text(annotation.get("/Contents")) or without_markup(as_text(annotation.get("/RC"))))


def stamp_name(annotation: Dictionary) -> str:
    """Return what a viewer writes for a stamp that has no appearance, such as NOT APPROVED."""
    name = as_text(annotation.get("/Name"))
    return " ".join(re.findall("[A-Z][a-z]+", name)).upper() if _STANDARD_STAMP.fullmatch(name) else ""


def font_size(default_appearance: Any) -> float:
    """Return the size that a /DA string sets, or 0 if it leaves that to the viewer."""
    found = _FONT_SIZE.search(as_text(default_appearance))
    return float(found[1]) if found else 0.0
