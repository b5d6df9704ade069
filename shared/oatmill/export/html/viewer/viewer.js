// The viewer: a document's pages beside what was read from them, and the one item that is picked on both.

// Roughly, for the height of a page that has not been drawn yet.
const [PIXELS_A_CHARACTER, PIXELS_AN_ELEMENT] = [0.3, 30];
// Safari refuses more than 100 changes of address in 30 seconds.
const SCROLL_REST_MS = 400;

class Viewer {
  // `onPlace(id, isJump)` hears where the user is. `reword` is given each of the engine's messages.
  constructor(parent, data, { actions = [], notes = [], onPlace, reword = (text) => text }) {
    this.shown = new ShownDocument(data);
    Object.assign(this, {
      onPlace,
      reword,
      view: "text",
      picked: {},
      finder: null,
      matches: [],
      match: null,
      tip: new Tip(),
    });
    this.root = html("div", { class: "viewer show-runs show-elements show-image" });
    this.toolbar = new Toolbar(this);
    this.sheets = this.shown.hasSheets ? this.makeSheets() : null;
    this.panes = this.makePanes();
    this.sides = [this.sheets, this.panes].filter(Boolean);
    const sides = html(
      "div",
      { class: "sides", ...new Input(this).listeners },
      this.sides.map((side) => side.node),
    );
    refill(
      parent,
      fill(this.root, {}, [drawSummary(this, { actions, notes }), this.toolbar.node, sides, this.tip.node]),
    );
    this.setView("text");
  }

  close() {
    clearTimeout(this.resting);
    for (const side of this.sides) side.watcher.disconnect();
    this.root.remove();
  }

  makeSide(settings, mark) {
    const onDrawn = (section, page) => {
      mark(section, page);
      this.markPicked(section);
    };
    return new Side({ ...settings, pages: this.shown.pages, onDrawn, onScroll: (side) => this.onScroll(side) });
  }

  makeSheets() {
    // A sheet has its shape before it is drawn, so that drawing moves nothing.
    const frame = (page) =>
      html(
        "section",
        { class: `page sized ${page.method}`, "data-page": page.number },
        drawCaption(page, true),
        html("div", { class: "content sheet", style: hasSize(page) && `aspect-ratio: ${page.width} / ${page.height}` }),
      );
    const draw = (page) => hasSize(page) && drawSheet(page);
    return this.makeSide({ name: "sheets", label: "Pages", frame, draw }, (section, page) =>
      markSheet(section, page, this.finder),
    );
  }

  makePanes() {
    const heightOf = (page) =>
      page.elements.reduce((sum, { text }) => sum + PIXELS_AN_ELEMENT + PIXELS_A_CHARACTER * text.length, 0);
    const frame = (page) =>
      html(
        "section",
        { class: "page", "data-page": page.number, style: `min-height: ${Math.round(heightOf(page))}px` },
        drawCaption(page, false),
        html("div", { class: "content pane" }),
      );
    const mark = (section) =>
      section.querySelectorAll("[data-text]").forEach((node) => markText(node, node.dataset.text, this.finder));
    return this.makeSide(
      { name: "panes", label: "What was read", frame, draw: (page) => drawPane(page, this.view, this) },
      mark,
    );
  }

  // The ids that stand for an item. The source has no cells, so there a cell's table stands for it.
  idsOf({ item, holder }) {
    const table = this.view === "source" && (holder ?? item)?.table;
    return [item, holder, table].filter(Boolean).map(({ id }) => id);
  }

  markPicked(node) {
    for (const marked of node.querySelectorAll(".chosen, .current")) marked.classList.remove("chosen", "current");
    for (const id of this.idsOf(this.picked))
      node.querySelectorAll(withId(id)).forEach((one) => one.classList.add("chosen"));
    if (this.match) node.querySelectorAll(withMatch(this.match)).forEach((one) => one.classList.add("current"));
  }

  // Picks the item or the page that an id names, and brings it into view on each side but the one it came `from`.
  go(id, { from = null, match = null } = {}) {
    const { page = this.shown.pages[0], item, holder } = this.shown.find(id);
    Object.assign(this, { picked: { page, item, holder }, match });
    clearTimeout(this.resting);
    const listed = holder?.table ?? holder ?? item?.table ?? item;
    if (listed && listed.kind !== "block" && !itemsIn(this.view, page).includes(listed)) {
      this.setView(listed.kind === "field" ? "data" : "text");
    }
    for (const side of this.sides.filter((one) => one !== from)) this.revealPicked(side);
    this.markPicked(this.root);
    this.toolbar.showPage(page);
  }

  revealPicked(side) {
    side.drawAround(this.picked.page);
    const node = this.pickedNode(side);
    if (node) side.reveal(node.querySelector(":scope > rect") ?? node);
    else if (!this.picked.item || !side.shows(side.sections.get(this.picked.page))) side.showPage(this.picked.page);
  }

  pickedNode(side) {
    const selectors = [this.match && withMatch(this.match), ...this.idsOf(this.picked).map(withId)].filter(Boolean);
    return selectors.map((selector) => side.nodeOf(this.picked.page, selector)).find(Boolean);
  }

  pick(id, settings) {
    this.go(id, settings);
    this.onPlace(id, false);
  }

  // A move that Back undoes.
  jump(id) {
    if (!this.shown.find(id).page) return;
    this.go(id);
    this.onPlace(id, true);
  }

  setView(view) {
    this.root.dataset.view = this.view = view;
    this.toolbar.showView(view);
    this.panes.redraw();
  }

  switchTo(view) {
    const page = this.panes.page;
    const wasInView = this.showsPicked(this.panes);
    this.setView(view);
    if (wasInView && this.pickedNode(this.panes)) this.revealPicked(this.panes);
    else this.panes.showPage(page);
    this.markPicked(this.root);
  }

  zoom(factor) {
    const page = this.sheets.page;
    this.root.style.setProperty("--zoom", factor);
    this.sheets.showPage(page);
    if (this.picked.page === page) this.revealPicked(this.sheets);
  }

  search(phrase) {
    const isId = this.shown.find(phrase.trim()).item;
    this.finder = isId ? null : finderOf(phrase);
    this.matches = isId ? [{ id: phrase.trim() }] : this.finder ? findMatches(this.shown.pages, this.finder) : [];
    this.match = null;
    for (const side of this.sides) side.drawn.forEach((page) => side.onDrawn(side.sections.get(page), page));
    this.toolbar.tally.value = phrase.trim() ? "No match" : "";
    this.at = -1;
    this.step(1);
  }

  step(by) {
    const { matches } = this;
    if (!matches.length) return;
    this.at = (this.at + by + matches.length) % matches.length;
    this.toolbar.tally.value = `${this.at + 1} of ${matches.length}`;
    this.pick(matches[this.at].id, { match: matches[this.at].key });
  }

  showsPicked(side) {
    const node = this.picked.item && this.pickedNode(side);
    return Boolean(node) && side.shows(node);
  }

  // The other side follows. While what is picked is in view, that is the place, and the other side keeps it in view.
  onScroll(side) {
    side.placedAt = undefined;
    const other = this.sides.find((one) => one !== side);
    const isAtPicked = this.showsPicked(side);
    if (!isAtPicked) other?.follow(side);
    else if (other && !this.showsPicked(other)) this.revealPicked(other);
    const page = isAtPicked ? this.picked.page : side.page;
    const place = (page === this.picked.page && this.picked.item?.id) || `page-${page.number}`;
    this.toolbar.showPage(page);
    clearTimeout(this.resting);
    this.resting = setTimeout(() => this.onPlace(place, false), SCROLL_REST_MS);
  }
}

function withId(id) {
  return `[data-item="${CSS.escape(id)}"]`;
}

function withMatch(key) {
  return `[data-match="${CSS.escape(key)}"]`;
}
