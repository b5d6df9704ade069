// An upload in the stack's bucket: one that this tab sends, or one that is opened by its key.

// Textract's reply is many times the size of the rest. For a small file, /extract makes what is left out.
const STORED_EXPORTS = Object.keys(EXPORTS).filter((name) => EXPORTS[name].isText && name !== "textract");
// A moment's trouble, which is worth another look while waiting.
const PASSING = [0, 429, 500, 502, 503, 504];
const MAX_FAILED_POLLS = 10;
const [FIRST_POLL_MS, MAX_POLL_MS] = [300, 3000];
// Longer than a batch of scans takes, so that work that moves at all is waited for.
const MAX_STILL_MINUTES = 15;
// A transfer that is cut off at its very end may still complete.
const LAST_BYTES_MS = 1000;

class StoredUpload extends Job {
  get address() {
    return this.key ? { upload: this.key } : { file: this.id };
  }

  get route() {
    return `uploads/${this.key.split("/").map(encodeURIComponent).join("/")}`;
  }

  get documentRoute() {
    return `documents/${this.receipt.id}`;
  }

  start() {
    const work = async (signal) => {
      if (this.file && !this.isSent) await this.inTurn(() => this.upload(signal), signal);
      // An earlier result is shown while another is on its way.
      return this.outcome(await this.awaitReceipt((receipt) => !receipt.pending || receipt.revision, signal));
    };
    return this.attempt(work, { canCancel: Boolean(this.file) });
  }

  async upload(signal) {
    const { file, options } = this;
    this.report("Uploading", 0);
    const asked = { ...options, export: STORED_EXPORTS.join(), filename: file.name, size: String(file.size) };
    const { key, url, fields } = await callApi("POST", "uploads", { body: formOf(asked), signal });
    this.update({ key });
    await send("POST", url, {
      body: formOf(fields, file),
      signal,
      onProgress: (share) => this.report("Uploading", share),
    });
    this.update({ isSent: true, text: "Waiting to be read", share: undefined });
  }

  // Asks `look` until `isOver` says so of its answer, or the answer has stood still for too long.
  async poll(look, isOver, signal) {
    let [seen, since, failures] = [null, Date.now(), 0];
    for (let wait = FIRST_POLL_MS; ; wait = Math.min(1.3 * wait, MAX_POLL_MS)) {
      try {
        const answer = await look();
        if (isOver(answer)) return answer;
        if (seen !== this.text) [seen, since] = [this.text, Date.now()];
        failures = 0;
      } catch (error) {
        if (!PASSING.includes(error.status) || ++failures > MAX_FAILED_POLLS) throw error;
      }
      if (Date.now() - since > MAX_STILL_MINUTES * 60_000) {
        throw new Refusal(
          "stalled",
          `Nothing has moved for ${MAX_STILL_MINUTES} minutes. The file is stored, and the stack may yet read it.`,
        );
      }
      await pause(wait, signal);
    }
  }

  async fetchReceipt(signal) {
    this.receipt = await callApi("GET", this.route, { signal });
    this.name = this.receipt.filename;
    return this.receipt;
  }

  async showProgress(signal) {
    const { pending, id, pages, pages_done: done } = await this.fetchReceipt(signal);
    if (pending)
      this.update({
        text: id ? progressOf(done, pages) : "Waiting to be read",
        share: pages ? done / pages : undefined,
      });
    return this.receipt;
  }

  awaitReceipt(isOver, signal) {
    const look = async () => {
      const receipt = await this.showProgress(signal);
      if (receipt.pending && !receipt.revision) this.update({ canCancel: true });
      return receipt;
    };
    return this.poll(look, isOver, signal);
  }

  outcome({ error, status }) {
    if (error) throw new Refusal(error.code, `${error.message} ${error.remedy}`);
    return { phase: "done", text: STATUSES[status] };
  }

  reprocess() {
    let last;
    const work = async (signal) => {
      last ??= (await callApi("POST", `${this.documentRoute}/reprocess`, { signal })).attempt;
      const look = async () => (await this.showProgress(signal)) && callApi("GET", this.documentRoute, { signal });
      const { error } = await this.poll(look, ({ attempt, pending }) => attempt > last && !pending, signal);
      this.remark = error
        ? `Reprocessing failed, so this is the earlier result. ${reword(error.message)}`
        : "It has been read again.";
      return this.outcome(await this.fetchReceipt(signal));
    };
    return this.attempt(work, { canCancel: false });
  }

  // How many other uploads have the same bytes and options, and so the same results.
  async countOthers(signal) {
    if (!this.receipt.id) return 0;
    const { keys } = await callApi("GET", this.documentRoute, { signal }).catch(unlessMissing({ keys: [] }));
    return keys.filter((key) => key !== this.key).length;
  }

  get leftBehind() {
    return `The file itself is still in the upload bucket, and this page cannot delete it there: ${this.receipt.source}`;
  }

  erase() {
    return this.attempt((signal) => this.eraseResults("Erased", signal), { canCancel: false });
  }

  async eraseResults(text, signal) {
    // An upload that was refused has no document, and is erased by its key.
    await callApi("DELETE", this.receipt.id ? this.documentRoute : this.route, { signal }).catch(unlessMissing());
    return { phase: "ended", text, explanation: `All that was read from it is erased. ${this.leftBehind}` };
  }

  // The stack stops work only by erasing a document, and that has an id only once the stack has taken it in.
  cancel() {
    const ended = (explanation) => ({ phase: "ended", text: "Cancelled", explanation });
    const work = async (signal) => {
      this.report("Cancelling. Keep this tab open");
      if (this.key && this.file && !this.isSent) await pause(LAST_BYTES_MS, signal);
      const look = () => this.fetchReceipt(signal).catch(unlessMissing());
      const receipt = this.key && (await this.poll(look, (one) => !one || one.id || !one.pending, signal));
      if (!receipt) return ended("Nothing was stored.");
      if (await this.countOthers(signal))
        return ended("It stays stored and listed: another upload of the same file shares its results.");
      return this.eraseResults("Cancelled", signal);
    };
    return this.attempt(work, { canCancel: false });
  }

  // Links expire, so each use asks for new ones.
  async fetchExports(names) {
    const { links } = await this.fetchReceipt();
    const fetched = names.map(async (name) => [
      name,
      await Promise.all((links[name] ?? []).map((url) => send("GET", url))),
    ]);
    return Object.fromEntries(await Promise.all(fetched));
  }

  async open() {
    const hasViewer = "html" in this.receipt.links;
    const texts = await this.fetchExports(hasViewer ? ["html"] : SALVAGED);
    for (const name in texts) texts[name] = await Promise.all(texts[name].map((blob) => blob.text()));
    const data = hasViewer
      ? readWireframe(new DOMParser().parseFromString(texts.html[0], "text/html"))
      : salvage(texts, this.receipt);
    const notes = [
      this.remark,
      this.receipt.pending && "It is being read again. This is the earlier result.",
      lackOf(data, texts),
    ];
    return { data: { ...data, status: this.receipt.status }, notes: notes.filter(Boolean) };
  }

  async download(name) {
    const blobs = (await this.fetchExports([name]))[name];
    if (blobs.length || (this.file && STORED_EXPORTS.includes(name)))
      return blobs.map((blob, at) => ({ suffix: suffixOf(name, at), blob }));
    if (this.file?.size <= MAX_DIRECT_BYTES) return extractFiles(this, name);
    const how =
      name === "csv"
        ? "If it has tables, each has a “CSV” button."
        : `Add the file here again if it is small, or upload it with the export “${name}”.`;
    throw new Refusal("not_stored", `This upload has no “${labelOf(name)}” stored. ${how}`);
  }
}

function unlessMissing(fallback) {
  return (error) => (error.status === 404 ? fallback : Promise.reject(error));
}

// What the viewer cannot show of a stored result, and how to get it.
function lackOf(data, texts) {
  const hasFields = data.pages.some((page) => page.fields);
  if (texts.html) return !hasFields && "An earlier release read this, without its fields. “Reprocess” reads it again.";
  const lacks = [
    "page pictures",
    !hasFields && "fields",
    !texts.oats.length && !texts.document.length && "boxes",
    !texts.markdown.length && "Markdown",
  ];
  const list = new Intl.ListFormat("en", { type: "disjunction" }).format(lacks.filter(Boolean));
  return `This upload was stored without ${list}. To get them, add the file here, or upload it with the export “html”.`;
}
