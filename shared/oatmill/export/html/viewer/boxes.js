// Boxes are [x, y, width, height], in thousandths of the page.

const PER_MILLE = 1000;

function hasSize(page) {
  return page.width > 0 && page.height > 0;
}

function centreOf([x, y, width, height]) {
  return [x + width / 2, y + height / 2];
}

function areaOf([, , width, height]) {
  return width * height;
}

function holds([x, y, width, height], [across, down]) {
  return across >= x && across <= x + width && down >= y && down <= y + height;
}

function around(a, b) {
  const [x, y] = [Math.min(a[0], b[0]), Math.min(a[1], b[1])];
  return [x, y, Math.max(a[0] + a[2], b[0] + b[2]) - x, Math.max(a[1] + a[3], b[1] + b[3]) - y];
}

// A box for each stack of lines. One round them all would take in whatever lies between two columns.
function stacksOf(lines) {
  const stacks = [];
  for (const { box } of lines.filter((line) => line.box)) {
    const [x, y, width, height] = stacks.at(-1) ?? [];
    const isInColumn = box[0] < x + width + box[3] && box[0] + box[2] > x - box[3];
    const isNext = box[1] + box[3] > y && box[1] < y + height + 2 * box[3];
    stacks.push(isInColumn && isNext ? around(stacks.pop(), box) : box);
  }
  return stacks;
}
