// The page's own words for options, exports and statuses, and the engine's messages put into them.

const SWITCHES = {
  ocr_images: "Read pictures too",
  force_ocr: "OCR every page",
  verify: "Check numbers with OCR",
  hidden_text: "Keep hidden text",
  comments: "Include comments",
};
const STATUSES = { processing: "Reading", done: "Done", partial: "Partly read", failed: "Failed" };
const EXPORT_LABELS = {
  markdown: "Markdown",
  text: "Plain text",
  csv: "Tables (CSV)",
  fields: "Fields (JSON)",
  searchable: "Searchable PDF",
  html: "Offline viewer",
  chunks: "Chunks",
  document: "Document model",
  oats: "OATS record",
  textract: "Textract reply",
  tagged: "Tagged text",
  metadata: "Metadata",
  thumbnail: "Thumbnail",
};
const REWORDINGS = [
  [/try ocr_language=\w+(?:\+\w+)*/g, "tick it under “Languages”"],
  [/set ocr_language to one that is installed: [^.]*/g, "tick another under “Languages”"],
  [/ocr_language/g, "“Languages”"],
  [/,? or set use_ocr=false[^.]*/g, ""],
  [/\b(ocr_images|force_ocr|hidden_text)(?:=true)?/g, (_, name) => `“${SWITCHES[name]}”`],
  [/the 'password' option/g, "a password"],
  [/see \w+ in the metadata/g, `the “${EXPORT_LABELS.metadata}” download lists them`],
  [/, but a record's run blocks still hold it/g, `, but the “${EXPORT_LABELS.oats}” still holds it`],
];

function reword(message) {
  return REWORDINGS.reduce((text, [pattern, words]) => text.replace(pattern, words), message);
}

function labelOf(name) {
  return EXPORT_LABELS[name] ?? name;
}

function progressOf(done, pages) {
  return pages ? `${done ?? 0} of ${counted(pages, "page")} read` : "Reading";
}
