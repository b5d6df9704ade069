// Pairing a page's blocks with the element or cell that each belongs to: its `holder`.

// A block with fewer letters may be anywhere, so after one that was not found it must be there only once.
const MIN_TELLING_LETTERS = 12;
// How far away a block is looked for, in letters. It keeps a long DOCX from taking quadratic time.
const MAX_LETTERS_AWAY = 20_000;

function lettersOf(text) {
  return text
    .normalize("NFKD")
    .replace(/[^\p{L}\p{N}]+/gu, "")
    .toLowerCase();
}

function piecesOf(page) {
  return page.elements.flatMap((element) => element.cells ?? [element]);
}

// The cell or element at a point: one with a line there, or else the one with the smallest box round it.
function holderAt(page, point) {
  let [best, least] = [null, Infinity];
  const consider = (item, box) => {
    if (box && holds(box, point) && areaOf(box) < least) [best, least] = [item, areaOf(box)];
  };
  for (const piece of piecesOf(page)) for (const line of piece.lines) consider(piece, line.box);
  if (!best) for (const element of page.elements) for (const box of element.boxes) consider(element, box);
  return best;
}

// The field at a point. A label's box may take in a whole grid, so the smallest box wins.
function fieldAt(page, point) {
  const hits = page.fields.flatMap((field) =>
    field.boxes.filter((box) => holds(box, point)).map((box) => [areaOf(box), field]),
  );
  return hits.sort(([a], [b]) => a - b)[0]?.[1];
}

// For a DOCX, which has no boxes, and for stored results that do not say where an element's lines are.
function pairByText(page) {
  const owners = [];
  let letters = "";
  for (const piece of piecesOf(page)) {
    letters += lettersOf(piece.text);
    while (owners.length < letters.length) owners.push(piece);
  }
  // A PDF may draw a table column by column, and then its rows show only in the boxes.
  const orders = [page.blocks, inRows(page.blocks.filter((block) => block.box))];
  const [best] = orders.map((blocks) => findBlocks(blocks, letters)).sort((a, b) => b.length - a.length);
  for (const { block, start, end } of best) {
    const [first, last] = [owners[start], owners[end - 1]];
    block.holder = first === last ? first : (first.table ?? first);
    if (block.box) block.holder.lines.push({ text: `${block.text} `, box: block.box });
  }
}

function inRows(blocks) {
  const rows = [];
  for (const block of [...blocks].sort((a, b) => centreOf(a.box)[1] - centreOf(b.box)[1])) {
    const [, top, , height] = rows.at(-1)?.[0].box ?? [];
    if (centreOf(block.box)[1] <= top + height) rows.at(-1).push(block);
    else rows.push([block]);
  }
  return rows.flatMap((row) => row.sort((a, b) => a.box[0] - b.box[0]));
}

// Where each block is among the letters, if that is sure: it is next in order, or it is there only once.
function findBlocks(blocks, letters) {
  const found = [];
  let [next, isInStep] = [0, true];
  for (const block of blocks) {
    const sought = lettersOf(block.text);
    if (!sought) continue;
    const isNext = (isInStep || sought.length >= MIN_TELLING_LETTERS) && letters.startsWith(sought, next);
    const start = isNext ? next : findOnly(letters, sought, next);
    isInStep = start >= 0;
    if (isInStep) found.push({ block, start, end: (next = start + sought.length) });
  }
  return found;
}

function findOnly(letters, sought, next) {
  const start = Math.max(0, next - MAX_LETTERS_AWAY);
  const near = letters.slice(start, next + MAX_LETTERS_AWAY + sought.length);
  const first = near.indexOf(sought);
  return first >= 0 && first === near.lastIndexOf(sought) ? start + first : -1;
}
