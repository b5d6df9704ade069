// A file that is read by /extract, which keeps nothing. Its results and its password live in this tab's memory.

const MAX_DIRECT_BYTES = 4_400_000;
const TOO_MUCH_FOR_EXTRACT = [413, 504];

class UnstoredFile extends Job {
  get address() {
    return { file: this.id };
  }

  start() {
    return this.attempt((signal) =>
      this.inTurn(async () => {
        const parts = await extractParts(this, "html", {
          signal,
          report: (text, share) => this.report(text, share),
          overlap: 1,
        });
        this.data = joinParts(parts);
        const notes =
          parts.length > 1
            ? [`It was read in ${parts.length} parts to avoid storing it, so heading levels may differ between them.`]
            : [];
        return { phase: "done", text: `${STATUSES[this.data.status]}, not stored`, notes };
      }, signal),
    );
  }

  cancel() {
    this.stop();
    this.update({ phase: "ended", text: "Cancelled", explanation: "Nothing was stored." });
  }

  async open() {
    return { data: this.data, notes: this.notes };
  }

  download(name) {
    return extractFiles(this, name);
  }
}

// An export, as [{ first, last, value }]: whole if /extract can give that, and else by ranges of pages.
// A range is read with `overlap` pages before its first, which show whether a table carries on from them.
async function extractParts({ file, options, password }, name, { signal, report = () => {}, overlap = 0 } = {}) {
  if (file.size > MAX_DIRECT_BYTES) {
    throw new Refusal(
      "needs_storing",
      `It is larger than ${MAX_DIRECT_BYTES / 1e6} MB, the most that can be read without storing.`,
    );
  }
  const onWait = (seconds) => report(`The stack is not ready. Trying again in ${counted(seconds, "second")}`);
  const ask = async (wanted, pages, onProgress) => {
    const body = formOf({ ...options, password, multicolumn: "true", export: wanted, pages }, file);
    try {
      return { value: (await callApi("POST", "extract", { body, signal, onProgress, onWait })).exports[wanted] };
    } catch (error) {
      if (TOO_MUCH_FOR_EXTRACT.includes(error.status) && error.reason !== "too_many_pages") return null;
      throw error;
    }
  };
  const tooMuch = new Refusal("needs_storing", "It is too large or too slow to read without storing.");

  report("Sending", 0);
  const whole = await ask(name, "", (share) => (share < 1 ? report("Sending", share) : report("Reading")));
  if (whole) return [whole];
  const count = EXPORTS[name].isText ? (await ask("metadata", "1"))?.value.pages : 0;
  if (!(count > 1)) throw tooMuch;
  const parts = [];
  for (let first = 1, size = Math.ceil(count / 2); first <= count;) {
    report(progressOf(first - 1, count), (first - 1) / count);
    const last = Math.min(first + size - 1, count);
    const part = await ask(name, `${size > 1 ? Math.max(first - overlap, 1) : first}-${last}`);
    if (!part && size === 1) throw tooMuch;
    if (part) {
      parts.push({ ...part, first, last });
      first = last + 1;
    } else size = Math.ceil(size / 2);
  }
  return parts;
}

function joinParts(parts) {
  const pieces = parts.map(({ value, first = 1 }) => {
    const data = readWireframe(new DOMParser().parseFromString(value, "text/html"));
    return { ...data, pages: data.pages.filter((page) => page.number >= first) };
  });
  if (pieces.length === 1) return pieces[0];
  const all = (name) => pieces.flatMap((piece) => piece[name]);
  const status = all("status").includes("partial") ? "partial" : "done";
  const disagreements = pieces.flatMap((piece) =>
    piece.disagreements.filter((one) => one.page_number >= piece.pages[0].number),
  );
  // The overlapping pages' words would be counted twice.
  return { ...pieces[0], words: null, status, pages: all("pages"), warnings: all("warnings"), disagreements };
}

// An export's files, as [{ suffix, blob, isPart }].
async function extractFiles(source, name) {
  const { type, several, isText } = EXPORTS[name];
  const line = (value) => `${JSON.stringify(value)}\n`;
  const piecesOfFile = (file) => {
    if (!isText) return [Uint8Array.from(atob(file), (character) => character.charCodeAt(0))];
    return type.endsWith("ndjson") ? file.map(line) : [type.endsWith("json") ? line(file) : file];
  };
  return (await extractParts(source, name)).flatMap(({ value, first, last }) =>
    (several ? value : [value])
      .filter((file) => file !== null)
      .map((file, at) => ({
        suffix: (first ? `.pages-${first}-${last}` : "") + suffixOf(name, at),
        blob: new Blob(piecesOfFile(file)),
        isPart: Boolean(first),
      })),
  );
}

function suffixOf(name, at) {
  const { suffix } = EXPORTS[name];
  return at ? suffix.replace(/(?:\.1)?(?=\.\w+$)/, `.${at + 1}`) : suffix;
}
