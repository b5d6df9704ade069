"""A ruled box whose text is laid out apart from the page's, and read where the box stands."""

from msgspec import Struct

from oatmill.geometry import Rect
from oatmill.layout.blocks.paragraphs import flows_to_passages
from oatmill.layout.order.columns import into_flows
from oatmill.layout.order.gutters import DrawingOrder
from oatmill.layout.passage import Passage
from oatmill.layout.text.fragments import Fragment
from oatmill.layout.text.markers import attach_markers


class Box(Struct):
    rect: Rect
    before: list[Fragment]  # in the boxes that adjoin it on the left
    own: list[Fragment]
    after: list[Fragment]

    def as_inset(self) -> Passage:
        """Return what holds its place while the page is put in order."""
        return Passage("paragraph", self.own, *self.rect, is_inset=True)

    def passages(self, order: DrawingOrder, em: float) -> list[Passage]:
        found = []
        for part in (self.before, self.own, self.after):
            own = flows_to_passages(into_flows([*attach_markers(part)], order, em)[0])
            for passage in own:
                passage.is_beside_title = part is not self.own
            found += own
        return found
