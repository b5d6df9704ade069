// The document as the viewer has it. A page's items are its blocks, elements, cells, fields and warnings.
// Each has an `id` that starts with its page's number, a `kind`, a `text`, and the `boxes` to draw for it.

// The data of an `html` export, from its own document or from one that was parsed.
function readWireframe(source) {
  const read = (kind) =>
    [...source.querySelectorAll(`script[data-oatmill=${kind}]`)].map((node) => JSON.parse(node.textContent));
  return { ...read("document")[0], pages: read("page") };
}

function preparePage(stored) {
  const page = { ...stored };
  page.blocks = stored.blocks.map(([id, text, box, confidence]) => ({
    id,
    kind: "block",
    text,
    box,
    confidence,
    boxes: box ? [box] : [],
  }));
  page.elements = stored.elements.map((element, at) =>
    prepareElement(element, `p${page.number}-element-${at + 1}`, at + 1),
  );
  page.fields = (stored.fields ?? []).map((field, at) => ({
    ...field,
    id: `p${page.number}-field-${at + 1}`,
    kind: "field",
    text: `${field.key} ${field.checked === null ? field.value : field.checked ? "☒" : "☐"}`,
    boxes: [field.value_box, field.key_box].filter(Boolean),
  }));
  if (!piecesOf(page).some((piece) => piece.lines.length && piece.lines[0].box)) pairByText(page);
  for (const element of page.elements) outline(element);
  return page;
}

// Release 0.1.0 stored neither lines nor cells.
function prepareElement({ kind, box, text, markdown = text, lines = [], cells, continues }, id, order) {
  const element = { id, kind, order, box, markdown, continues, lines: readLines(text, lines) };
  Object.assign(element, cells ? { cells: cells.map(readCell) } : readElement(kind, markdown));
  for (const cell of element.cells ?? []) {
    Object.assign(cell, { id: `${id}-cell-${cell.row + 1}-${cell.column + 1}`, kind: "cell", table: element });
    cell.text = `${textOf(cell.spans)} `;
    cell.lines = cell.box ? [{ text: cell.text, box: cell.box }] : [];
  }
  element.text = element.cells?.map((cell) => cell.text).join("") ?? textOf(element.spans);
  return element;
}

function readLines(text, lines) {
  const characters = lines.length ? [...text] : [];
  return lines.map(([length, box]) => ({ text: characters.splice(0, length).join(""), box }));
}

function readCell([row, column, rowSpan, columnSpan, header, markdown, box]) {
  return { row, column, rowSpan, columnSpan, isHeader: Boolean(header), spans: readSpans(markdown), box };
}

function outline(element) {
  if (element.cells) {
    for (const cell of element.cells) cell.boxes = stacksOf(cell.lines);
    element.lines = [...element.cells.flatMap((cell) => cell.lines), ...element.lines];
  }
  const stacks = stacksOf(element.lines);
  if (!stacks.length) element.boxes = element.box ? [element.box] : [];
  else element.boxes = element.cells ? [element.box ?? stacks.reduce(around)] : stacks;
}

class ShownDocument {
  constructor(data) {
    Object.assign(this, { title: data.title, words: data.words, isPartial: data.status === "partial" });
    this.pages = data.pages.map(preparePage);
    this.byNumber = new Map(this.pages.map((page) => [page.number, page]));
    this.hasSheets = this.pages.some(hasSize);
    this.hasFields = data.pages.some((page) => page.fields);
    this.warnings = placeWarnings(data, this.pages);
    for (const { number, warnings } of this.pages) {
      warnings.forEach((warning, at) =>
        Object.assign(warning, { id: `p${number}-warning-${at + 1}`, kind: "warning" }),
      );
    }
    this.tables = joinTables(this.pages.flatMap((page) => page.elements.filter((element) => element.cells)));
  }

  // The page and the item that an id names, and what holds the item if that is a block.
  find(id) {
    const page = this.byNumber.get(Number(/^(?:page-|p)(\d+)/.exec(id)?.[1]));
    if (!page) return {};
    page.items ??= new Map(
      [page.blocks, page.elements, piecesOf(page), page.fields, page.warnings].flat().map((item) => [item.id, item]),
    );
    const item = page.items.get(id);
    const holder = item?.holder ?? (item?.kind === "block" && item.box ? holderAt(page, centreOf(item.box)) : null);
    return { page, item, holder };
  }
}

// Gives each table's `whole`: its number, and its parts on all pages.
function joinTables(parts) {
  const tables = [];
  for (const part of parts) {
    if (!part.continues || !tables.length) tables.push({ number: tables.length + 1, parts: [] });
    part.whole = tables.at(-1);
    part.whole.parts.push(part);
  }
  return tables;
}
