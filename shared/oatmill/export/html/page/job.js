// A document that the page works on. Its `phase` is working, done, failed or ended, and `jobEvents` tells of changes.
// A kind of job adds `address`, `start()`, `cancel()`, `open()` for the viewer's data, and `download(name)`.

const MAX_SENDING = 3;
const jobEvents = new EventTarget();
const sending = new Set();

class Job {
  phase = "working";
  text = "Waiting";

  constructor(name, file, options) {
    Object.assign(this, { name, file, options });
  }

  update(state) {
    Object.assign(this, state);
    jobEvents.dispatchEvent(new CustomEvent("change", { detail: this }));
  }

  // `share` is how much is done, if that is known.
  report(text, share) {
    this.update({ text, share });
  }

  // Does some work in place of any that is under way. The work resolves to the state in which it leaves the job.
  async attempt(work, { canCancel = true } = {}) {
    this.stop();
    const { signal } = (this.aborter = new AbortController());
    this.update({ phase: "working", text: "Waiting", share: undefined, error: null, explanation: "", canCancel });
    this.resume = () => this.attempt(work, { canCancel });
    const ending = await work(signal).catch((error) => ({ phase: "failed", text: headlineOf(error), error }));
    if (!signal.aborted) this.update(ending);
  }

  stop() {
    this.aborter?.abort();
  }

  // Files are sent a few at a time, so that a folder of them does not run into the gateway's throttle.
  async inTurn(work, signal) {
    while (sending.size >= MAX_SENDING) await Promise.race(sending);
    signal.throwIfAborted();
    const result = work();
    const turn = result.catch(() => {}).then(() => sending.delete(turn));
    sending.add(turn);
    return result;
  }
}

function headlineOf({ reason }) {
  const headlines = {
    password_required: "Locked",
    wrong_password: "Wrong password",
    unauthorized: "Needs the token",
    needs_storing: "Too much to read without storing",
    silent: "Timed out",
    stalled: "Timed out",
    not_found: "Not found",
  };
  return headlines[reason] ?? "Failed";
}
