// What can be done with a document: download, read again, store, reprocess and erase.

// Chromium drops downloads that start more than ten to the second.
const DOWNLOAD_PAUSE_MS = 150;

function drawActions(job) {
  const outcome = html("span", { class: "outcome", role: "alert" });
  const tell =
    (work) =>
    async ({ target }) => {
      target.disabled = true;
      target.closest("details")?.removeAttribute("open");
      outcome.textContent = "Working…";
      outcome.textContent = (await work().catch((error) => reword(error.message))) ?? "";
      target.disabled = false;
    };
  const names = new Set([...Object.keys(EXPORT_LABELS), ...Object.keys(EXPORTS)].filter((name) => name in EXPORTS));
  const downloads = [...names].map((name) => html("button", { click: tell(() => download(job, name)) }, labelOf(name)));
  const own =
    job instanceof StoredUpload
      ? [drawReprocess(job), html("button", { click: tell(() => askToErase(job)) }, "Erase")]
      : [drawReadAgain(job, "Read again"), !job.password && drawStore(job, "Store")];
  return [outcome, own, menu("Download", downloads)];
}

async function download(job, name) {
  const files = await job.download(name);
  if (!files.length) return `This document has nothing for “${labelOf(name)}”.`;
  for (const [at, { suffix, blob }] of files.entries()) {
    if (at) await pause(DOWNLOAD_PAUSE_MS);
    saveFile(job.name + suffix, blob);
  }
  return files[0].isPart ? "It is too large for one reply, so it came as files of some pages each." : "";
}

function drawReadAgain(job, label) {
  const click = () => Object.assign(job, { options: intake.options }).start();
  return html("button", { click, title: "With the options as they are now set" }, label);
}

function drawStore(job, label, look) {
  return html(
    "button",
    { class: look, click: () => replaceJob(job, new StoredUpload(job.name, job.file, job.options)) },
    label,
  );
}

function drawReprocess(job) {
  return html(
    "button",
    { click: () => job.reprocess(), title: "Read it again with the options that it was uploaded with" },
    "Reprocess",
  );
}

async function askToErase(job) {
  const others = await job.countOthers();
  const close = () => {
    dialog.remove();
    if (dialog.returnValue === "erase") job.erase();
  };
  const dialog = html(
    "dialog",
    { class: "card", "aria-label": "Erase", close },
    html("h2", { dir: "auto" }, `Erase ${job.name}?`),
    html(
      "p",
      {},
      "This erases all that was read from it, here and in the stack’s sinks. The uploaded file stays in the bucket.",
    ),
    others > 0 &&
      html("p", { class: "warning" }, `It also erases ${counted(others, "other upload")} of the same file.`),
    html(
      "form",
      { method: "dialog", class: "choices" },
      html("button", {}, "Keep"),
      html("button", { value: "erase", class: "primary" }, "Erase"),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
}
