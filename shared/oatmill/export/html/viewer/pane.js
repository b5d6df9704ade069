// Drawing what was read from a page, in one of three views. Search marks the text of nodes with data-text.

const VIEWS = { text: "Text", source: "Source", data: "Fields & tables" };
// docs/fields.md advises a second look below this confidence.
const MIN_SURE_FIELD = 0.8;
// With more, wrapping would leave a word on each line, so the table scrolls sideways.
const MAX_WRAPPED_COLUMNS = 5;

// What a view shows of a page, in order.
function itemsIn(view, page) {
  const shown = view === "data" ? [...page.fields, ...page.elements.filter((element) => element.cells)] : page.elements;
  return [...page.warnings, ...shown];
}

function drawPane(page, view, { shown, reword }) {
  const draw = (element) => (view === "source" ? drawSource(element) : drawElement(element, shown.title));
  const elements = view === "data" ? page.elements.filter((element) => element.cells) : page.elements;
  const content = [
    view === "data" && page.fields.length > 0 && drawFields(page.fields),
    shown.hasSheets || view === "data" ? elements.map(draw) : drawPairs(page, draw),
  ]
    .flat()
    .filter(Boolean);
  const nothing =
    view !== "data" ? "No text." : shown.hasFields ? "No fields or tables on this page." : "No tables on this page.";
  return [
    page.warnings.map(({ id, text, isQuoting }) =>
      html("p", { ...pickable(id), class: "warning" }, isQuoting ? text : reword(text)),
    ),
    html("div", { class: `markdown ${view}` }, content.length ? content : html("p", { class: "quiet" }, nothing)),
  ];
}

function pickable(id, tabindex = 0) {
  return { "data-item": id, tabindex };
}

// A DOCX has no picture, so each element has its blocks level with it.
function drawPairs(page, draw) {
  const blocksOf = new Map(page.elements.map((element) => [element, []]));
  let element = page.elements[0];
  for (const block of page.blocks) {
    element = block.holder?.table ?? block.holder ?? element;
    blocksOf.get(element)?.push(html("div", { ...pickable(block.id, -1), class: "block", dir: "auto" }, block.text));
  }
  return [...blocksOf].map(([one, blocks]) =>
    html("div", { class: "pair" }, html("div", { class: `flow ${one.cells ? "cells" : ""}` }, blocks), draw(one)),
  );
}

function drawSource({ id, kind, markdown }) {
  return html(
    "div",
    { ...pickable(id), "data-text": id, class: kind, dir: kind === "table" ? "ltr" : "auto" },
    markdown,
  );
}

function drawElement(element, title) {
  if (element.cells) return drawTable(element, title);
  const { id, kind, level, spans } = element;
  const tag = { heading: `h${Math.min(level + 1, 6)}`, code: "pre" }[kind] ?? "p";
  const list = kind === "list_item" && { role: "listitem", style: `--level: ${level}` };
  return html(tag, { ...pickable(id), "data-text": id, class: kind, dir: "auto", ...list }, drawSpans(spans));
}

function drawSpans(spans) {
  return spans.map(({ text, url, isStruck }) => {
    const words = isStruck ? html("del", {}, text) : text;
    return url ? html("a", { href: url, title: url, target: "_blank", rel: "noopener noreferrer" }, words) : words;
  });
}

function drawTable({ id, cells, whole }, title) {
  const drawCell = (cell) => {
    const isFigure = /^[^\p{L}/]*\d[^\p{L}/]*$/u.test(cell.text);
    const attributes = { ...pickable(cell.id, -1), rowspan: cell.rowSpan, colspan: cell.columnSpan, dir: "auto" };
    return html(
      cell.isHeader ? "th" : "td",
      { ...attributes, class: isFigure ? "cell figure" : "cell" },
      drawSpans(cell.spans),
      " ",
    );
  };
  const rows = rowsOf(cells).map((row) => html("tr", {}, row.map(drawCell)));
  const isWide = cells.some((cell) => cell.column >= MAX_WRAPPED_COLUMNS);
  const click = () => saveFile(`${title}.table.${whole.number}.csv`, csvOf(whole));
  return html(
    "figure",
    { ...pickable(id), class: "table" },
    html(
      "figcaption",
      {},
      `Table ${whole.number}${whole.parts.length > 1 ? `, over ${whole.parts.length} pages` : ""}`,
      html("button", { click, "aria-label": `CSV of table ${whole.number}` }, "CSV"),
    ),
    html("div", {}, html("table", { "data-text": id, class: isWide && "wide" }, html("tbody", {}, rows))),
  );
}

function drawFields(fields) {
  const drawField = ({ id, key, value, checked, confidence }) => {
    const state = checked ? "Checked" : "Not checked";
    const box = html("span", {
      class: "tick",
      role: "checkbox",
      "aria-checked": String(checked),
      "aria-readonly": "true",
      "aria-label": key,
    });
    const doubt = html(
      "span",
      { class: "badge ocr", title: "How sure it is that the two belong together" },
      percent(confidence),
    );
    return html(
      "div",
      { ...pickable(id), class: "field" },
      html("dt", { dir: "auto" }, key),
      html("dd", { dir: "auto" }, checked === null ? value : [box, state]),
      confidence < MIN_SURE_FIELD && doubt,
    );
  };
  return html("dl", { "aria-label": "Fields" }, fields.map(drawField));
}
