// The list of the stack's uploads, newest first, with its filter.

const ROWS_AT_A_TIME = 25;
const TYPING_REST_MS = 250;
const PENDING_REFRESH_MS = 3000;

class Library {
  uploads = [];
  wanted = ROWS_AT_A_TIME;

  // `isInTab(key)` says that an upload has a row among the tab's jobs.
  constructor(isInTab) {
    this.isInTab = isInTab;
    const filter = byId("filter");
    fill(
      filter.status,
      {},
      Object.entries(STATUSES).map(([value, label]) => html("option", { value }, label)),
    );
    filter.addEventListener("submit", (event) => event.preventDefault());
    filter.addEventListener("input", () => {
      this.wanted = ROWS_AT_A_TIME;
      this.refreshIn(TYPING_REST_MS);
    });
    byId("refresh").addEventListener("click", () => this.refresh());
    byId("more").addEventListener("click", () => {
      this.wanted += ROWS_AT_A_TIME;
      this.refresh();
    });
    document.addEventListener("visibilitychange", () => document.hidden || !token.value || this.refresh());
  }

  refreshIn(milliseconds) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.refresh(), milliseconds);
  }

  async refresh() {
    clearTimeout(this.timer);
    this.aborter?.abort();
    const { signal } = (this.aborter = new AbortController());
    const filter = [...new FormData(byId("filter"))].filter(([, value]) => value.trim());
    const state = byId("library-state");
    try {
      const { uploads, cursor } = await this.fetch(filter, signal);
      signal.throwIfAborted();
      token.accept();
      this.uploads = uploads;
      this.draw();
      byId("more").hidden = !cursor;
      state.textContent = uploads.length ? "" : filter.length ? "No upload fits the filter." : "Nothing is stored yet.";
      if (uploads.some((upload) => upload.pending) && !document.hidden) this.refreshIn(PENDING_REFRESH_MS);
    } catch (error) {
      if (!signal.aborted)
        state.textContent = error.status === 401 ? "Give the token to see what is stored." : error.message;
    }
  }

  // A slow search gives a short page, or an empty one, before the end.
  async fetch(filter, signal) {
    const uploads = [];
    let cursor = "";
    do {
      const query = new URLSearchParams([...filter, ["limit", ROWS_AT_A_TIME], ["cursor", cursor]]);
      const page = await callApi("GET", `uploads?${query}`, { signal });
      uploads.push(...page.uploads);
      cursor = page.cursor;
    } while (cursor && uploads.length < this.wanted);
    return { uploads, cursor };
  }

  // Rows that are the same are left alone, with any focus in them.
  draw() {
    const uploads = this.uploads.filter((upload) => !this.isInTab(upload.key));
    const content = JSON.stringify(uploads);
    if (content !== this.content) refill(byId("uploads"), uploads.map(drawUploadRow));
    this.content = content;
    markCurrentRow();
  }
}
