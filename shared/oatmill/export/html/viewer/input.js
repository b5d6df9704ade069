// Picking by mouse, touch and keyboard, and hovering.

const ARROWS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

class Input {
  listeners = {
    click: (event) => this.onClick(event),
    keydown: (event) => this.onKey(event),
    pointermove: (event) => this.onPointer(event),
    pointerleave: (event) => this.onPointer(event),
    wheel: () => this.viewer.tip.hide(),
  };

  constructor(viewer) {
    this.viewer = viewer;
  }

  sideOf(node) {
    return this.viewer.sides.find((side) => side.node.contains(node));
  }

  onClick(event) {
    const node = event.target.closest("[data-item]");
    if (!node || event.target.closest("a, button")) return;
    const { page, item, holder } = this.viewer.shown.find(node.dataset.item);
    const point = node.closest("svg") && event.detail > 0 && item.kind !== "warning" && pointOf(event);
    // Fields overlap, and a run may reach over several cells or columns. What is under the pointer is meant.
    const meant =
      point &&
      ((this.viewer.view === "data" && fieldAt(page, point)) || (item.kind === "block" && holderAt(page, point)));
    this.viewer.pick((meant && meant !== holder ? meant : item).id, { from: this.sideOf(node) });
    this.viewer.tip.hide();
  }

  onKey(event) {
    const id = event.target.dataset.item;
    if (!id || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const isPress = ["Enter", " "].includes(event.key);
    if (!isPress && !ARROWS[event.key]) return;
    event.preventDefault();
    const side = this.sideOf(event.target);
    const next = isPress ? id : this.neighbourOf(id, event.key, side)?.id;
    if (!next) return;
    this.viewer.pick(next);
    side.nodeOf(this.viewer.picked.page, withId(next))?.focus({ preventScroll: true });
  }

  // Up and down go from element to element, and left and right also through a table's cells.
  neighbourOf(id, key, side) {
    const { page, item, holder } = this.viewer.shown.find(id);
    const withCells = /Left|Right/.test(key) && this.viewer.view !== "source";
    const listed = (one) =>
      itemsIn(this.viewer.view, one)
        .flatMap((element) => [element, ...(withCells ? (element.cells ?? []) : [])])
        .filter((stop) => side !== this.viewer.sheets || stop.boxes.length);
    const [by, own, { pages }] = [ARROWS[key], holder ?? item, this.viewer.shown];
    const stops = listed(page);
    let next = stops[stops.indexOf(withCells ? own : (own.table ?? own)) + by];
    for (let at = pages.indexOf(page) + by; !next && pages[at]; at += by) next = listed(pages[at]).at(by > 0 ? 0 : -1);
    return next;
  }

  onPointer(event) {
    const node = event.pointerType === "touch" ? null : event.target.closest("[data-item]");
    const id = node?.dataset.item;
    if (id !== this.hovered) {
      this.hovered = id;
      this.viewer.root.querySelectorAll(".hovered").forEach((other) => other.classList.remove("hovered"));
      const found = id ? this.viewer.shown.find(id) : {};
      for (const one of this.viewer.idsOf(found))
        this.viewer.root.querySelectorAll(withId(one)).forEach((other) => other.classList.add("hovered"));
      if (id) this.viewer.tip.describe(found.page, found.item);
    }
    // What was read is its own description, and a warning's is beside it.
    if (node?.matches(":is(.sheets *, .flow *):not(.warning)")) this.viewer.tip.showAt(event);
    else this.viewer.tip.hide();
  }
}
