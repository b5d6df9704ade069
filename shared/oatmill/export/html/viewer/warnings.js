// Putting each warning with the pages that it names, and with the boxes that it is about.

const ABOUT_PAGES = /^Pages? ([\d, -]+): (.*)$/s;

// Gives each page its `warnings`, and returns those about the whole document.
function placeWarnings({ warnings, disagreements = [] }, pages) {
  const general = [];
  const said = new Map(pages.map((page) => [page, new Set()]));
  for (const warning of new Set(warnings)) {
    const [, ranges, text] = ABOUT_PAGES.exec(warning) ?? [];
    if (!ranges) general.push(warning);
    const bounds = ranges?.split(", ").map((range) => range.split("-").map(Number)) ?? [];
    for (const page of pages.filter(({ number }) =>
      bounds.some(([first, last = first]) => first <= number && number <= last),
    )) {
      said.get(page).add(text);
    }
  }
  for (const [page, texts] of said) page.warnings = [...texts].flatMap((text) => warningsOn(page, text, disagreements));
  return general;
}

function warningsOn(page, text, disagreements) {
  const differences = text.includes("disagreements")
    ? disagreements.filter((one) => one.page_number === page.number)
    : [];
  if (differences.length) {
    return differences.map(({ native, ocr, box }) => ({
      text: `The file's text has “${native}” where OCR reads “${ocr}”.`,
      isQuoting: true,
      boxes: [box],
    }));
  }
  const boxes = boxesOfWarning(page, text);
  const said = text
    .replace(/; see unread_boxes[^.]*/, "")
    .replace(/^not read: (\w+)/, (_, reason) => `not read: ${inWords(reason)}`);
  return [{ text: said[0].toUpperCase() + said.slice(1), boxes }];
}

function boxesOfWarning(page, text) {
  if (text.includes("unread_boxes")) return page.unread_boxes ?? [];
  const lines = text.includes("U+FFFD") ? piecesOf(page).flatMap((piece) => piece.lines) : [];
  return lines.filter((line) => line.box && line.text.includes("\ufffd")).map((line) => line.box);
}

function inWords(name) {
  return name.replaceAll("_", " ").replace("ocr", "OCR");
}
