// What stands above the two sides: the document's summary, and the controls.

const LAYERS = { elements: "Elements", runs: "Runs", order: "Reading order", image: "Page image" };
const MAX_ZOOM = 3;

function drawSummary(viewer, { actions, notes }) {
  const { title, pages, words, warnings, isPartial } = viewer.shown;
  // Each press goes to the next of these places.
  const tour = (ids, look, label) => {
    let next = 0;
    const click = () => viewer.jump(ids[next++ % ids.length]);
    return ids.length > 0 && html("button", { class: `badge ${look}`, click }, counted(ids.length, label));
  };
  const pagesRead = (method) => pages.filter((page) => page.method === method).map((page) => `page-${page.number}`);
  const remarks = [
    warnings.map((text) => html("p", { class: "warning" }, viewer.reword(text))),
    notes.map((note) => html("p", { class: "note" }, note)),
  ].flat();
  return html(
    "header",
    { class: "summary" },
    html("h1", { dir: "auto", title }, title),
    html(
      "span",
      { class: "facts" },
      html("span", { class: "quiet" }, counted(pages.length, "page"), words != null && `, ${counted(words, "word")}`),
      isPartial && html("span", { class: "badge unread" }, "Partly read"),
      tour(pagesRead("ocr"), "ocr", "OCR page"),
      tour(pagesRead("unread"), "unread", "unread page"),
      tour(
        pages.flatMap((page) => page.warnings.map((warning) => warning.id)),
        "ocr",
        "warning",
      ),
    ),
    html("span", { class: "actions" }, actions),
    remarks.length > 0 && html("div", { class: "remarks" }, remarks),
  );
}

class Toolbar {
  constructor(viewer) {
    const { pages, hasSheets } = viewer.shown;
    this.tally = html("output", { class: "quiet" });
    this.views = Object.entries(VIEWS).map(([view, label]) =>
      html("button", { "data-view": view, click: () => viewer.switchTo(view) }, label),
    );
    this.pageField = html("input", {
      type: "number",
      min: pages[0].number,
      max: pages.at(-1).number,
      "aria-label": "Go to page",
      change: ({ target }) => viewer.jump(`page-${target.value}`),
    });
    const search = html("input", {
      type: "search",
      placeholder: "Search the text",
      "aria-label": "Search",
      input: ({ target }) => viewer.search(target.value),
      keydown: ({ key, shiftKey }) => key === "Enter" && viewer.step(shiftKey ? -1 : 1),
    });
    this.node = html(
      "nav",
      { class: "toolbar", "aria-label": "Document" },
      html(
        "span",
        { class: "finder" },
        search,
        this.tally,
        html("button", { "aria-label": "Previous match", click: () => viewer.step(-1) }, "↑"),
        html("button", { "aria-label": "Next match", click: () => viewer.step(1) }, "↓"),
      ),
      pages.length > 1 && html("label", { class: "pager quiet" }, html("span", {}, "Page"), this.pageField),
      hasSheets && drawLayerMenu(viewer),
      html("span", { class: "views", role: "group", "aria-label": "View" }, this.views),
    );
    this.showPage(pages[0]);
  }

  showView(view) {
    for (const button of this.views) button.setAttribute("aria-pressed", button.dataset.view === view);
  }

  showPage(page) {
    this.pageField.value = page.number;
  }
}

function drawLayerMenu(viewer) {
  const { root, shown } = viewer;
  const toggle = ([layer, label]) => {
    const change = ({ target }) => root.classList.toggle(`show-${layer}`, target.checked);
    const checked = root.classList.contains(`show-${layer}`);
    const applies = layer !== "image" || shown.pages.some((page) => page.image);
    return applies && html("label", { class: "toggle" }, html("input", { type: "checkbox", checked, change }), label);
  };
  const zoom = html("input", {
    type: "range",
    min: 1,
    max: MAX_ZOOM,
    step: 0.25,
    value: 1,
    input: ({ target }) => viewer.zoom(target.value),
  });
  return menu("Show", Object.entries(LAYERS).map(toggle), html("label", { class: "toggle" }, "Zoom", zoom));
}
