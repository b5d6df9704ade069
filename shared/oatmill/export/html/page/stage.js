// The main area. It shows the job that the address names and no other, so nothing that ends elsewhere takes it over.

class Stage {
  node = byId("stage");

  // `job` is null for the help, and undefined for a file that this tab no longer has.
  show(job) {
    const isSame = job && job === this.job;
    this.job = job;
    this.node.hidden = job === null;
    byId("help").hidden = job !== null;
    if (isSame) this.viewer?.go(readAddress().at);
    else this.draw();
  }

  onChange(job) {
    if (job !== this.job) return;
    if (!isAt(job.address)) history.replaceState(null, "", hrefOf({ ...job.address, at: readAddress().at }));
    if (job.phase === "working" && this.progress) this.progress.update();
    else this.draw();
  }

  draw() {
    const { job } = this;
    this.viewer?.close();
    this.viewer = this.progress = this.opening = null;
    document.title = job ? `${job.name} · Oatmill` : "Oatmill";
    if (!job) refill(this.node, job === undefined && drawLost());
    else if (job.phase === "working") refill(this.node, (this.progress = new ProgressCard(job)).node);
    else if (job.phase === "done") this.open(job);
    else {
      refill(this.node, drawEnding(job));
      if (!document.activeElement.matches("input:not([type=file])")) this.node.querySelector("input")?.focus();
    }
  }

  async open(job) {
    refill(this.node, drawCard(job.name, html("p", { role: "status" }, "Opening"), html("progress")));
    const opening = (this.opening = job.open());
    try {
      const { data, notes } = await opening;
      if (opening !== this.opening) return;
      const onPlace = (at, isJump) =>
        isAt(job.address) && history[isJump ? "pushState" : "replaceState"](null, "", hrefOf({ ...job.address, at }));
      this.viewer = new Viewer(
        this.node,
        { ...data, title: job.name },
        { actions: drawActions(job), notes, onPlace, reword },
      );
      this.viewer.go(readAddress().at);
    } catch (error) {
      if (opening === this.opening)
        job.update({ phase: "failed", text: headlineOf(error), error, resume: () => job.start() });
    }
  }
}

function drawLost() {
  return drawCard(
    "This file was not stored",
    html(
      "p",
      {},
      "It was kept only in the tab that read it. Add it again to return to this place, or choose “Store in the stack” for an address that lasts.",
    ),
    drawChoices(html("button", { class: "primary", click: () => byId("files").click() }, "Choose the file")),
  );
}
