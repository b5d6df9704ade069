// The web page: the jobs of this tab, and the wiring between the address, the lists and the stage.

// Each job that has a file, and its row. A stored one leaves the tab's list for the stack's once it is read.
const rows = new Map();
const stage = new Stage();
const intake = new Intake(takeFiles);
const library = new Library((key) => [...rows].some(([job, row]) => job.key === key && row.node.isConnected));
const token = new Token(() => {
  library.refresh();
  intake.listLanguages();
  for (const job of new Set([...rows.keys(), stage.job])) if (job?.error?.status === 401) job.resume();
});

function addJob(job) {
  const ids = new Set([...rows.keys()].map(({ id }) => id));
  job.id = idOf(job.file);
  for (let copy = 2; ids.has(job.id); copy += 1) job.id = `${idOf(job.file)}-${copy}`;
  rows.set(job, new JobRow(job, () => closeJob(job)));
  byId("jobs").prepend(rows.get(job).node);
  job.start();
  return job;
}

function removeJob(job) {
  rows.get(job).node.remove();
  rows.delete(job);
  showLists();
}

function closeJob(job) {
  removeJob(job);
  if (stage.job === job) location.hash = "";
}

function replaceJob(job, successor) {
  removeJob(job);
  history.replaceState(null, "", hrefOf({ ...addJob(successor).address, at: readAddress().at }));
  followAddress();
}

function openJob(job) {
  if (!isAt(job.address)) history.pushState(null, "", hrefOf(job.address));
  followAddress();
}

// The first file is opened at once, unless that would put away a document or the wait for one.
function takeFiles(files) {
  const Kind = intake.stores ? StoredUpload : UnstoredFile;
  const isFree = !["working", "done"].includes(stage.job?.phase);
  const wanted = readAddress().file;
  const jobs = files.map((file) => addJob(new Kind(file.name, file, intake.options)));
  const returned = jobs.find((job) => job.id === wanted);
  if (isFree && jobs.length) openJob(returned ?? jobs[0]);
}

function jobAt({ upload, file }) {
  const own = [...rows.keys()].find((job) => (upload ? job.key === upload : job.id === file));
  if (own || !upload) return file || upload ? own : null;
  return stage.job?.key === upload
    ? stage.job
    : Object.assign(new StoredUpload(upload.split("/").at(-1)), { key: upload });
}

function followAddress() {
  const job = jobAt(readAddress());
  if (job && !job.aborter) job.start();
  // An upload that was only being watched needs no more requests once it is out of sight.
  if (stage.job !== job && stage.job?.canCancel && !rows.has(stage.job)) stage.job.stop();
  stage.show(job);
  document.body.classList.toggle("staged", location.hash.length > 1);
  markCurrentRow();
}

function showLists() {
  byId("in-tab").hidden = !byId("jobs").childElementCount;
  library.draw();
}

jobEvents.addEventListener("change", async ({ detail: job }) => {
  const row = rows.get(job);
  row?.update();
  stage.onChange(job);
  const hasEnded = job instanceof StoredUpload && job.phase !== "working" && job.error?.status !== 401;
  if (hasEnded) await library.refresh();
  if (hasEnded && job.phase === "done") row?.node.remove();
  showLists();
});
addEventListener("hashchange", followAddress);
addEventListener("beforeunload", (event) => sending.size > 0 && event.preventDefault());
byId("fold").addEventListener("click", ({ target }) => {
  const isFolded = document.body.classList.toggle("folded");
  target.setAttribute("aria-expanded", !isFolded);
  target.textContent = isFolded ? "Show files" : "Hide files";
});
byId("curl").textContent = `curl -H "Authorization: Bearer $TOKEN" \\
  -F file=@report.pdf -F multicolumn=true -F export=markdown \\
  ${API}extract`;

library.refresh();
followAddress();
