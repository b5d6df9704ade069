// One table as the `csv` export writes it, for a viewer that has no server to ask.

const FORMULA_START = /^[=+\-@＝＋－＠]/;
const SIGNED_NUMBER = /^[-+−] ?[$€£¥₹]? ?(?:\d+(?:[.,'’]\d+| \d{3})*|[.,]\d+)(?:[eE][-+]?\d+)? ?[%$€£¥₹]?$/;

function rowsOf(cells) {
  const rows = [];
  for (const cell of cells) (rows[cell.row] ??= []).push(cell);
  return Array.from(rows, (row) => row ?? []);
}

function csvOf({ parts }) {
  const rows = parts.flatMap(({ cells }, at) => {
    const width = cells.reduce((most, cell) => Math.max(most, cell.column + cell.columnSpan), 0);
    const all = rowsOf(cells);
    const header = all.slice(0, countHeaderRows(cells));
    const body = all.slice(header.length).map((row) => rowTexts(row, width));
    return header.length && at === 0 ? [columnNames(header.flat(), width), ...body] : body;
  });
  return rows.map((row) => `${row.map(csvValue).join(",") || '""'}\n`).join("");
}

// The rows at the top in which only header cells have text, and those that they reach into.
function countHeaderRows(cells) {
  const bodyRow = cells.find((cell) => !cell.isHeader && cell.text.trim())?.row ?? Infinity;
  const above = cells.filter((cell) => cell.isHeader && cell.row < bodyRow);
  return Math.min(
    above.reduce((most, cell) => Math.max(most, cell.row + cell.rowSpan), 0),
    bodyRow,
  );
}

function columnNames(header, width) {
  return Array.from({ length: width }, (_, column) => {
    const over = header.filter((cell) => cell.column <= column && column < cell.column + cell.columnSpan);
    return over
      .map((cell) => cell.text)
      .join("")
      .replace(/\s+/g, " ")
      .trim();
  });
}

// A spanning cell's text is in its first place only, so that sums hold.
function rowTexts(row, width) {
  const texts = Array(width).fill("");
  for (const { column, spans } of row) {
    texts[column] = spans
      .map(({ text, isStruck }) => (isStruck ? `~~${text}~~` : text))
      .join("")
      .replaceAll("~~~~", "");
  }
  return texts;
}

// A spreadsheet takes a number for one, and runs no formula.
function csvValue(text) {
  const isFormula = FORMULA_START.test(text) && /[^-]/.test(text);
  const inert = SIGNED_NUMBER.test(text) ? text.replace("−", "-") : isFormula ? `'${text}` : text;
  return /[",\n\r]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
