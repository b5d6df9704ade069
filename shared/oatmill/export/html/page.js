// The web page: a job for each file that is dropped, and the viewer for the one that is chosen.

const MAX_RUNNING_JOBS = 3;
// Chromium drops downloads that start more than ten to the second.
const DOWNLOAD_PAUSE_MS = 150;

const byId = (id) => document.getElementById(id);
const tokenField = byId("token");
// People paste the token with its scheme, or in the quotes of a shell command.
const client = new Client(() => tokenField.value.trim().replace(/^["']?(?:Bearer\s+)?|["']$/gi, ""));
const [waiting, refused] = [[], []];
let running = 0;
let viewer = null;

class Job {
  constructor(file) {
    this.file = file;
    this.state = html("span", { class: "quiet" }, "Waiting");
    this.bar = html("progress", { hidden: true });
    const click = () => (this.data ? this.show() : this.queue());
    this.button = html("button", { disabled: true, click }, html("b", {}, file.name), this.bar, this.state);
    byId("jobs").append(html("li", {}, this.button));
  }

  queue() {
    Object.assign(this.button, { disabled: true, className: "", title: "" });
    this.state.textContent = "Waiting";
    waiting.push(this);
    runJobs();
  }

  report(text, share) {
    this.state.textContent = text;
    this.bar.hidden = false;
    if (share === undefined) this.bar.removeAttribute("value");
    else this.bar.value = share;
  }

  async run() {
    const options = Object.fromEntries([...new FormData(byId("options"))].filter(([, value]) => value));
    try {
      this.report("Sending", 0);
      this.filesOf = await client.read(this.file, options, (text, share) => this.report(text, share));
      const [wireframe] = await this.filesOf("html");
      this.data = readWireframe(new DOMParser().parseFromString(await wireframe.text(), "text/html"));
      const unread = this.data.pages.filter((page) => page.method === "unread").length;
      this.state.textContent = unread ? `Partial: ${counted(unread, "page")} unread` : "Done";
      if (!viewer || this.isWanted) this.show();
    } catch (error) {
      this.fail(error);
    }
    this.bar.hidden = true;
    this.button.disabled = false;
  }

  fail(error) {
    Object.assign(this.button, { className: "failed", title: "Click to try again" });
    this.state.textContent = error.message;
    if (error.status !== 401) return;
    this.state.textContent = `${tokenField.value ? "The token is wrong. Correct it" : "Give the token"} above, and press Enter.`;
    tokenField.setAttribute("aria-invalid", "true");
    tokenField.focus();
    refused.push(this);
  }

  show() {
    viewer?.close();
    history.replaceState(null, "", location.pathname);
    document.querySelector("#jobs [aria-current]")?.removeAttribute("aria-current");
    this.button.setAttribute("aria-current", "true");
    const trouble = html("span", { class: "failed", role: "alert" });
    const save = async (name, button) => {
      button.disabled = true;
      trouble.textContent = await this.download(name).then(() => "", (error) => error.message);
      button.disabled = false;
    };
    const buttons = Object.keys(EXPORTS).map((name) => html("button", { click: ({ target }) => save(name, target) }, name));
    const actions = [trouble, html("span", { class: "quiet" }, "Download"), ...buttons];
    viewer = new Viewer(byId("viewer"), { ...this.data, title: this.file.name }, actions);
  }

  async download(name) {
    const files = await this.filesOf(name);
    if (!files.length) throw new Error(`This document has nothing for the ${name} export.`);
    for (const [at, blob] of files.entries()) {
      if (at) await new Promise((resume) => setTimeout(resume, DOWNLOAD_PAUSE_MS));
      const href = URL.createObjectURL(new Blob([blob], { type: "application/octet-stream" }));
      const suffix = at ? EXPORTS[name].suffix.replace(/(?:\.1)?(?=\.\w+$)/, `.${at + 1}`) : EXPORTS[name].suffix;
      html("a", { href, download: this.file.name + suffix }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    }
  }
}

async function runJobs() {
  if (running >= MAX_RUNNING_JOBS) return;
  running += 1;
  while (waiting.length) await waiting.shift().run();
  running -= 1;
}

// The first file of each drop is shown when it is ready; the others wait to be chosen.
function take(files) {
  [...files].forEach((file, at) => Object.assign(new Job(file), { isWanted: at === 0 }).queue());
}

tokenField.addEventListener("change", () => {
  tokenField.removeAttribute("aria-invalid");
  for (const job of new Set(refused.splice(0))) if (job.button.matches(".failed")) job.queue();
});
byId("files").addEventListener("change", ({ target }) => {
  take(target.files);
  target.value = "";
});
byId("options").addEventListener("submit", (event) => event.preventDefault());
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type === "drop") take(event.dataTransfer.files);
  });
}
