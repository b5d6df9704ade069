// The viewer's data for an upload that was stored without the `html` export, made from those that it has.

const SALVAGED = ["oats", "markdown", "text", "document", "fields", "metadata"];
const MARKDOWN_BLOCK = new RegExp(
  [
    /(?<code>(?<fence>`{3,})\n[^]*?\n\k<fence>$)/,
    /(?<table><table>\n[^]*?<\/table>|(?:\| .* \|\n)\| --- .*(?:\n\| .* \|$)*)/,
    /(?<marker><!-{2} page \d+ -->)/,
    /(?<heading>#{1,6} .*)/,
    /(?<list_item> *(?:-|\d{1,9}[.)]) (?:.*  \n)*.*)/,
    /(?<paragraph>(?:.*  \n)*.+)/,
  ]
    .map((pattern) => `^${pattern.source}`)
    .join("|"),
  "gm",
);

// `texts` has the files of each export in SALVAGED, of which there may be none.
function salvage(texts, receipt) {
  const [records, [model], [fields], [metadata]] = ["oats", "document", "fields", "metadata"].map((name) =>
    texts[name].map((text) => JSON.parse(text)),
  );
  const reports =
    metadata?.page_reports.filter(({ reason }) => !["pages", "max_words"].includes(reason)) ??
    Array.from({ length: receipt.pages || 1 }, (_, at) => ({ page_number: at + 1 }));
  const pages = new Map(
    reports.map(({ page_number: number, ...report }) => [
      number,
      { ...report, number, blocks: [], elements: [], fields: fields && [] },
    ]),
  );
  for (const record of records) addRecord(record, pages);
  for (const field of fields?.fields ?? []) pages.get(field.page_number)?.fields.push(field);
  for (const { page_number, width, height } of model?.sections ?? [])
    Object.assign(pages.get(page_number) ?? {}, { width, height });

  const listed = [...pages.values()];
  const paragraphs = paragraphsOf(listed, texts.text[0], model);
  if (texts.markdown.length) dealOut(texts.markdown[0], listed, paragraphs);
  else listed.forEach((page, at) => (page.elements = paragraphs[at].map(asParagraph)));
  const { warnings, status, disagreements, text_words: words } = metadata ?? receipt;
  return { words, status, warnings, disagreements, pages: listed };
}

function addRecord(record, pages) {
  for (const side of ["width", "height"]) {
    const sizes = record[`page_${side}`] ?? [];
    for (const { value, pages: numbers } of Array.isArray(sizes) ? sizes : [{ value: sizes, pages: pages.keys() }]) {
      for (const number of numbers) if (pages.has(number)) pages.get(number)[side] = value;
    }
  }
  for (const { id, text, box, score, page_number } of record.blocks) {
    pages.get(page_number)?.blocks.push([id, text, box && [box.x, box.y, box.width, box.height], score]);
  }
}

// For each page, its pieces of plain text as { text, box }, from the best export that knows of pages.
function paragraphsOf(pages, text, model) {
  const sections = new Map(model?.sections.map((section) => [section.page_number, section.elements]));
  const printed = text?.split("\f");
  return pages.map(
    (page, at) =>
      sections.get(page.number) ??
      (printed?.length === pages.length ? printed[at].split("\n\n") : page.blocks.map((block) => block[1]))
        .filter((piece) => piece.trim())
        .map((piece) => ({ text: piece.trim() })),
  );
}

function asParagraph({ text, box }) {
  return { kind: "paragraph", box, markdown: text.replace(/[\\[<&~]/g, "\\$&") };
}

// Markdown does not say where pages end, so each element, and each row of a table, is looked for in their text.
function dealOut(markdown, pages, paragraphs) {
  const pageOf = pageFinder(pages, paragraphs);
  for (const { 0: source, groups } of markdown.matchAll(MARKDOWN_BLOCK)) {
    const kind = ["code", "table", "heading", "list_item", "paragraph"].find((name) => groups[name]);
    if (kind === "table") dealOutTable(source, pageOf);
    else if (kind) pageOf(textOf(readElement(kind, source).spans)).elements.push({ kind, markdown: source });
  }
}

function dealOutTable(source, pageOf) {
  const lines = source.split("\n");
  const isHtml = source.startsWith("<");
  const rows = isHtml ? lines.slice(1, -1) : [lines[0], ...lines.slice(2)];
  const parts = new Map();
  for (const row of rows) {
    const page = pageOf(isHtml ? row.replace(/<[^>]*>|&\w+;/g, "") : textOf(readSpans(row)));
    parts
      .set(page, parts.get(page) ?? [])
      .get(page)
      .push(row);
  }
  [...parts].forEach(([page, own], at) => {
    const piped = at ? [lines[1].replaceAll("---", ""), lines[1], ...own] : [own[0], lines[1], ...own.slice(1)];
    const markdown = (isHtml ? ["<table>", ...own, "</table>"] : piped).join("\n");
    page.elements.push({ kind: "table", markdown, continues: at > 0 });
  });
}

// Returns a function that gives the page of each piece of text in turn. Letters that it has found are used up.
function pageFinder(pages, paragraphs) {
  const left = paragraphs.map((pieces) => lettersOf(pieces.map(({ text }) => text).join("")));
  let current = 0;
  return (text) => {
    const sought = lettersOf(text);
    const ahead = left.findIndex((letters, at) => at > current && letters);
    const near = [current, ahead].filter((at) => at >= 0);
    const starts = (at) => left[at].startsWith(sought);
    // The running heads that stood between a table's parts come after it.
    const earlier = () => left.findIndex((letters, at) => at < current && letters.includes(sought));
    const found = near.find(starts) ?? near.find((at) => left[at].includes(sought)) ?? earlier();
    if (found < 0) return pages[current];
    left[found] = left[found].replace(sought, "");
    current = Math.max(current, found);
    return pages[found];
  };
}
