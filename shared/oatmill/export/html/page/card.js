// What stands in the viewer's place: a job's progress, or why it has nothing to show and what can be done.

const NO_PASSWORD_IN_BUCKET = "A password cannot be used for a stored file, because it would be stored with it.";
const USE_STACK_PASSWORDS = "Add it to the stack’s “Passwords” secret";

function drawCard(title, ...content) {
  return html("section", { class: "card" }, html("h1", { dir: "auto" }, title), content);
}

function drawChoices(...buttons) {
  return html("div", { class: "choices" }, buttons);
}

class ProgressCard {
  constructor(job) {
    this.job = job;
    this.state = html("p", { role: "status" });
    this.bar = html("progress", { "aria-label": "Progress" });
    this.cancel = html("button", { click: () => job.cancel() }, "Cancel");
    this.node = drawCard("", this.state, this.bar, drawChoices(this.cancel));
    this.update();
  }

  update() {
    this.node.firstChild.textContent = this.job.name;
    this.state.textContent = this.job.text;
    this.cancel.hidden = !this.job.canCancel;
    drawProgress(this.bar, this.job);
  }
}

function drawEnding(job) {
  if (job.phase === "ended")
    return drawCard(job.name, html("p", { role: "status" }, html("b", {}, `${job.text}. `), job.explanation));
  const [explanation, ...remedies] = explainFailure(job);
  const isStored = (job.receipt?.id || job.receipt?.error) && job.error.reason !== "not_found";
  const fault = html("span", { class: "failed" });
  const erase = () => askToErase(job).catch((error) => (fault.textContent = error.message));
  return drawCard(
    job.name,
    html("p", { role: "alert" }, html("b", { class: "failed" }, `${job.text}. `), explanation),
    remedies,
    isStored && html("p", { class: "quiet" }, `The file is stored, at ${job.receipt.source}`),
    isStored && drawChoices(job.receipt.id && drawReprocess(job), html("button", { click: erase }, "Erase"), fault),
  );
}

// A sentence, and then the nodes with which to act on it.
function explainFailure(job) {
  const { reason, message } = job.error;
  const resume = (label) => html("button", { click: () => job.resume() }, label);
  // The password of an Office document is of no use.
  if (["password_required", "wrong_password"].includes(reason) && !message.includes("Office")) return explainLock(job);
  if (reason === "unauthorized") return ["Give the token at the top of the page, and this will go on."];
  if (reason === "not_found") return ["The stack has no such upload. It may have been erased."];
  if (reason === "stalled")
    return [message, drawChoices(resume("Keep waiting"), html("button", { click: () => job.cancel() }, "Cancel"))];
  if (reason === "needs_storing") {
    const advice = job.password ? ` ${NO_PASSWORD_IN_BUCKET} ${USE_STACK_PASSWORDS} first.` : "";
    return [
      `${message} Nothing has been stored.${advice}`,
      drawChoices(drawStore(job, "Store and read it", "primary")),
    ];
  }
  if (job instanceof UnstoredFile) return [reword(message), drawChoices(drawReadAgain(job, "Try again"))];
  if (reason === "source_missing" || reason === "in_progress")
    return [message, drawChoices(html("button", { click: () => job.start() }, "Open it"))];
  return [reword(message), !job.receipt?.error && drawChoices(resume("Try again"))];
}

function explainLock(job) {
  if (job instanceof UnstoredFile) {
    const explanation = job.password
      ? "Check it, and try again."
      : "Give its password. It is used to read the file, and is not stored.";
    return [explanation, drawPasswordForm("Open", (password) => Object.assign(job, { password }).start())];
  }
  const explanation = `${NO_PASSWORD_IN_BUCKET} ${USE_STACK_PASSWORDS}, and press “Reprocess”.`;
  if (!job.file) return [`${explanation} A small file can also be added here with “Don’t store”.`];
  if (job.file.size > MAX_DIRECT_BYTES) return [`${explanation} This one is too large to read without storing.`];
  const readUnstored = (password) =>
    openJob(addJob(Object.assign(new UnstoredFile(job.name, job.file, job.options), { password })));
  return [
    `${explanation} Or give it here, to read the file without storing its results.`,
    drawPasswordForm("Open without storing", readUnstored),
  ];
}

function drawPasswordForm(label, onGiven) {
  // With no name, the field is in no address even if the form were sent.
  const field = html("input", { type: "password", autocomplete: "off", required: true });
  const submit = (event) => {
    event.preventDefault();
    onGiven(field.value);
  };
  return html(
    "form",
    { class: "choices", submit },
    html("label", {}, "Password ", field),
    html("button", { class: "primary" }, label),
  );
}
