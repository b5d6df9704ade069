// Reading the Markdown that Oatmill writes, and no other, into plain data.
// A span is { text, url, isStruck }. A cell is { row, column, rowSpan, columnSpan, isHeader, spans }.

// Any other address could run code, or reach the reader's own machine.
const SAFE_ADDRESS = /^(?:https?:\/\/|ftp:\/\/|mailto:|tel:)/i;
const ESCAPED = /\\([!-/:-@[-`{-~])/g;
const INLINE = new RegExp(
  [
    ESCAPED.source,
    /&(amp|lt);/.source,
    /\[((?:[^[\]\\]|\\.)*)\]\(((?:[^()\\\s]|\\.)+)\)/.source,
    /<([a-z]+:[^\s<>]+)>/.source,
    /(<br>| *\n *)|(~~)|<!-{2} -->/.source,
  ].join("|"),
  "gi",
);
const ITEM = /^( *)(?:(-|\d{1,9}[.)]) )?/;
const SPACES_A_LEVEL = 2;

function readSpans(markdown, look = { url: null, isStruck: false }) {
  const spans = [];
  const add = (text, url = look.url) => text && spans.push({ ...look, text, url: SAFE_ADDRESS.test(url) ? url : null });
  const lastMark = markdown.lastIndexOf("~~");
  let done = 0;
  for (const found of markdown.matchAll(INLINE)) {
    const [whole, escaped, entity, label, address, bare, lineBreak, mark] = found;
    add(markdown.slice(done, found.index));
    done = found.index + whole.length;
    if (address) spans.push(...readSpans(label, { ...look, url: address.replace(ESCAPED, "$1") }));
    else if (bare) add(bare, bare);
    else if (mark && (look.isStruck || (found.index < lastMark && /[^\s~]/.test(markdown[done]))))
      look.isStruck = !look.isStruck;
    else add(escaped ?? mark ?? (lineBreak ? "\n" : { amp: "&", lt: "<" }[entity]));
  }
  add(markdown.slice(done));
  return spans;
}

function plain(text) {
  return [{ text }];
}

function textOf(spans) {
  return spans.map((span) => span.text).join("");
}

// What one element's Markdown shows: its `cells`, or else its `spans` and `level`.
function readElement(kind, markdown) {
  if (kind === "code") return { spans: plain(markdown.split("\n").slice(1, -1).join("\n")) };
  if (kind === "table" && markdown.startsWith("<table>")) return { cells: readHtmlTable(markdown) };
  if (kind === "table" && markdown.startsWith("|")) return { cells: readPipeTable(markdown) };
  if (kind === "heading") {
    const [start, hashes = "#"] = /^(?:(#{1,6}) )?/.exec(markdown);
    return { level: hashes.length, spans: readSpans(markdown.slice(start.length)) };
  }
  if (kind !== "list_item") return { spans: readSpans(markdown) };
  const [start, indent, marker] = ITEM.exec(markdown);
  const label = marker ? plain(marker === "-" ? "• " : `${marker} `) : [];
  return {
    level: 1 + Math.floor(indent.length / SPACES_A_LEVEL),
    spans: [...label, ...readSpans(markdown.slice(start.length))],
  };
}

function readPipeTable(markdown) {
  const [head, , ...body] = markdown.split("\n").map((line) => line.slice(2, -2).split(" | "));
  const hasHeader = head.some((text) => text.trim());
  return (hasHeader ? [head, ...body] : body).flatMap((texts, row) =>
    texts.map((text, column) => ({
      row,
      column,
      rowSpan: 1,
      columnSpan: 1,
      isHeader: hasHeader && row === 0,
      spans: readSpans(text.trim()),
    })),
  );
}

// A parsed document runs no script and loads nothing, and only its text and numbers are taken from it.
function readHtmlTable(markup) {
  const { rows } = new DOMParser().parseFromString(markup, "text/html").querySelector("table");
  const freeFrom = [];
  return [...rows].flatMap((line, row) => {
    let column = 0;
    return [...line.cells].map((node) => {
      while (freeFrom[column] > row) column += 1;
      const { rowSpan, colSpan: columnSpan, tagName } = node;
      const cell = { row, column, rowSpan, columnSpan, isHeader: tagName === "TH", spans: spansIn(node) };
      while (column < cell.column + columnSpan) freeFrom[column++] = row + rowSpan;
      return cell;
    });
  });
}

function spansIn(node, look = {}) {
  if (node.nodeName === "BR") return plain("\n");
  if (node.nodeName === "#text") return [{ ...look, text: node.data }];
  const address = node.getAttribute?.("href");
  const inner = {
    url: SAFE_ADDRESS.test(address) ? address : look.url,
    isStruck: look.isStruck || node.nodeName === "DEL",
  };
  return [...node.childNodes].flatMap((child) => spansIn(child, inner));
}
