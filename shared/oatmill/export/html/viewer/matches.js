// Search: finding each match of a phrase, whatever its capitals, accents and spaces, and marking it.

function folded(text) {
  return text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replaceAll("ς", "σ");
}

// Returns a function that gives the [start, end] of each match in a text, or null for a blank phrase.
function finderOf(phrase) {
  const words = folded(phrase)
    .trim()
    .replace(/[.*+?^${}()|[\]\\]/g, "\\$&")
    .replace(/\s+/g, "\\s+");
  if (!words) return null;
  const pattern = new RegExp(words, "g");
  return (text) => {
    const ranges = [...folded(text).matchAll(pattern)].map((found) => [found.index, found.index + found[0].length]);
    return ranges.length && /[^\0-\x7f]/.test(text) ? unfolded(ranges, text) : ranges;
  };
}

// Folding changes lengths: a ligature grows, and an accent goes.
function unfolded(ranges, text) {
  const sources = [];
  let at = 0;
  for (const character of text) {
    for (let count = folded(character).length; count > 0; count -= 1) sources.push([at, at + character.length]);
    at += character.length;
  }
  return ranges.map(([start, end]) => [sources[start][0], sources[end - 1][1]]);
}

// For each range, the parts that it touches of a text that is made of `parts`, and where in each.
function partsIn(ranges, parts, lengthOf) {
  let [first, offset] = [0, 0];
  return ranges.map(([start, end]) => {
    while (offset + lengthOf(parts[first]) <= start) offset += lengthOf(parts[first++]);
    const touched = [];
    for (let at = first, from = offset; from < end; from += lengthOf(parts[at++])) {
      touched.push({
        part: parts[at],
        start: Math.max(start - from, 0),
        end: Math.min(end - from, lengthOf(parts[at])),
      });
    }
    return touched;
  });
}

// Each match has the `id` of the cell or element to pick, and a `key` that its marks on both sides carry.
function findMatches(pages, finder) {
  return pages
    .flatMap((page) => page.elements)
    .flatMap((element) =>
      partsIn(finder(element.text), element.cells ?? [element], (piece) => piece.text.length).map(([{ part }], at) => ({
        id: part.id,
        key: `${element.id}:${at}`,
      })),
    );
}

function markText(node, id, finder) {
  const old = node.querySelectorAll("mark");
  for (const mark of old) mark.replaceWith(...mark.childNodes);
  if (old.length) node.normalize();
  const ranges = finder?.(node.textContent) ?? [];
  if (!ranges.length) return;
  const texts = [];
  for (const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT); walker.nextNode();)
    texts.push(walker.currentNode);
  // From the end, so that cutting a node moves no match that is still to be marked.
  for (const [at, touched] of [...partsIn(ranges, texts, (text) => text.length).entries()].reverse()) {
    for (const { part, start, end } of touched) {
      const range = new Range();
      range.setStart(part, Math.min(start, part.length));
      range.setEnd(part, Math.min(end, part.length));
      range.surroundContents(html("mark", { "data-match": `${id}:${at}` }));
    }
  }
}

// The lines that each match is on, as { key, box }.
function matchedLines(element, finder) {
  const ranges = finder(element.lines.map((line) => line.text).join(""));
  return partsIn(ranges, element.lines, (line) => line.text.length)
    .flatMap((touched, at) => touched.map(({ part }) => ({ key: `${element.id}:${at}`, box: part.box })))
    .filter(({ box }) => box);
}
