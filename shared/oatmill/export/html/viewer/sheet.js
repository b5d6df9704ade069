// Drawing a page's picture and its boxes. Every node that stands for an item has its id in data-item.

function placeOn(page, [x, y, width, height], margin = 0) {
  const [across, down] = [page.width / PER_MILLE, page.height / PER_MILLE];
  return {
    x: x * across - margin,
    y: y * down - margin,
    width: Math.max(width, 1) * across + 2 * margin,
    height: Math.max(height, 1) * down + 2 * margin,
    rx: margin,
  };
}

function drawSheet(page) {
  const unit = Math.max(page.width, page.height) / 100;
  const layer = (name, items, margin, tabindex) =>
    svg(
      "g",
      { class: name },
      items
        .filter((item) => item.boxes.length)
        .map((item) =>
          svg(
            "g",
            {
              "data-item": item.id,
              class: item.kind,
              tabindex,
              role: "button",
              "aria-label": item.text.slice(0, MAX_TIP_CHARS),
            },
            item.boxes.map((box) => svg("rect", placeOn(page, box, margin))),
          ),
        ),
    );
  const size = (element) => element.boxes.reduce((sum, box) => sum + areaOf(box), 0);
  const blocks = page.blocks.filter((block) => block.box);
  const lettered = blocks.length ? blocks : piecesOf(page).flatMap((piece) => piece.lines.filter((line) => line.box));
  return svg(
    "svg",
    {
      viewBox: `0 0 ${page.width} ${page.height}`,
      class: page.image ? "pictured" : "",
      "aria-label": `Page ${page.number}`,
    },
    page.image &&
      svg("image", {
        href: `data:image/jpeg;base64,${page.image}`,
        width: page.width,
        height: page.height,
        preserveAspectRatio: "none",
      }),
    svg(
      "g",
      { class: "lettering" },
      lettered.map(({ text, box }) => drawLettering(text.trim(), placeOn(page, box))),
    ),
    svg("g", { class: "matches" }),
    // The largest lie lowest, so that none covers another.
    layer(
      "elements",
      [...page.elements].sort((a, b) => size(b) - size(a)),
      unit / 4,
      0,
    ),
    layer(
      "cells",
      page.elements.flatMap((element) => element.cells ?? []),
      unit / 5,
      -1,
    ),
    layer("runs", blocks, 0, -1),
    layer("fields", page.fields, unit / 4, 0),
    layer("warned", page.warnings, unit / 3, 0),
    drawOrder(page, unit),
  );
}

// A block's text, fitted to its box, for when there is no picture behind it.
function drawLettering(text, { x, y, width, height }) {
  const size = Math.min(1.1 * height, (2.4 * width) / (text.length || 1));
  const fitted = { x, y: y + height / 2 + 0.3 * size, "font-size": size, textLength: width };
  return svg("text", { ...fitted, lengthAdjust: "spacingAndGlyphs" }, text);
}

function drawOrder(page, unit) {
  const stops = page.elements
    .filter((element) => element.boxes.length)
    .map(({ boxes, order }) => {
      const { x, y } = placeOn(page, boxes[0]);
      return { x: Math.max(x - 1.6 * unit, 1.2 * unit), y: y + 0.7 * unit, order };
    });
  return svg(
    "g",
    { class: "order" },
    svg("polyline", { points: stops.map(({ x, y }) => `${x},${y}`).join(" ") }),
    stops.map(({ x, y, order }) => [
      svg("circle", { cx: x, cy: y, r: 1.05 * unit }),
      svg("text", { x, y, "font-size": 1.15 * unit }, String(order)),
    ]),
  );
}

function markSheet(node, page, finder) {
  const layer = node.querySelector(".matches");
  const lines = finder ? page.elements.flatMap((element) => matchedLines(element, finder)) : [];
  if (layer)
    refill(
      layer,
      lines.map(({ key, box }) => svg("rect", { ...placeOn(page, box, 1), "data-match": key })),
    );
}

// Where on its page a click fell.
function pointOf({ target, clientX, clientY }) {
  const sheet = target.closest("svg");
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(sheet.getScreenCTM().inverse());
  return [(PER_MILLE * x) / sheet.viewBox.baseVal.width, (PER_MILLE * y) / sheet.viewBox.baseVal.height];
}

function drawCaption(page, withBlocks) {
  const marks = {
    ocr: page.confidence == null ? "OCR" : `OCR, confidence ${percent(page.confidence)}`,
    unread: `Unread: ${inWords(page.reason ?? "")}`,
    skipped: `Skipped: ${inWords(page.reason ?? "")}`,
    blank: "Blank",
  };
  const unboxed = withBlocks ? page.blocks.filter((item) => !item.box) : [];
  return html(
    "header",
    { class: "caption-bar" },
    `Page ${page.number}`,
    marks[page.method] && html("span", { class: `badge ${page.method}` }, marks[page.method]),
    unboxed.map((item) =>
      html("span", { class: "badge", "data-item": item.id, role: "button", tabindex: 0 }, "Text block"),
    ),
  );
}
