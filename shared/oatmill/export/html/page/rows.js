// The rows of the two lists: the jobs of this tab, and the stack's uploads.

function drawProgress(bar, { phase, share }) {
  bar.hidden = phase !== "working";
  if (share === undefined) bar.removeAttribute("value");
  else bar.value = share;
  return bar;
}

function markCurrentRow() {
  for (const link of document.querySelectorAll(".rows a")) {
    const address = Object.fromEntries(new URLSearchParams(link.hash.slice(1)));
    link.setAttribute("aria-current", isAt(address));
  }
}

// It is changed in place, so that its button stays under the pointer while a file is sent.
class JobRow {
  constructor(job, onRemove) {
    this.job = job;
    this.state = html("span");
    this.bar = html("progress", { "aria-label": "Progress" });
    this.link = html("a", {}, html("b", { dir: "auto" }, job.name), this.state, this.bar);
    this.button = html("button", { click: () => (job.phase === "working" ? job.cancel() : onRemove()) });
    this.node = html("li", {}, this.link, this.button);
  }

  update() {
    const { job, button } = this;
    const isWorking = job.phase === "working";
    this.link.href = hrefOf(job.address);
    const isLeft = job.phase === "ended" && job.receipt;
    Object.assign(this.state, {
      textContent: job.text + (isLeft ? ". The file is still in the bucket" : ""),
      className: job.phase,
    });
    drawProgress(this.bar, job);
    Object.assign(button, { textContent: isWorking ? "Cancel" : "×", hidden: isWorking && !job.canCancel });
    button.setAttribute("aria-label", `${isWorking ? "Cancel" : "Close"} ${job.name}`);
  }
}

function drawUploadRow({ key, filename, uploaded, status, pending, pages, pages_done: done }) {
  const date = new Date(uploaded).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const link = html(
    "a",
    { href: hrefOf({ upload: key }), title: key },
    html("b", { dir: "auto" }, filename),
    html("span", { class: pending ? "working" : status }, pending ? progressOf(done, pages) : STATUSES[status]),
    html("time", { datetime: uploaded, class: "quiet" }, date),
  );
  return html("li", {}, link);
}
