// Having the API read a file: by /extract if it can, else by /uploads.

// The server fills this in from its registry: each export's suffix and media type, whether it may be several files,
// and whether to ask for it at once.
const EXPORTS = {/* exports */};
const MAX_DIRECT_BYTES = 4_400_000;
const TOO_MUCH_FOR_EXTRACT = [413, 504];
// The gateway's throttle, or a moment's trouble: worth another look while waiting for a receipt.
const PASSING = [0, 429, 500, 502, 503, 504];
const MAX_FAILED_POLLS = 10;
const [FIRST_POLL_MS, MAX_POLL_MS] = [300, 3000];

class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

// Not fetch, which cannot tell how much of a file has been sent.
function send(method, url, { body, headers = {}, onProgress } = {}) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(method, url);
    request.responseType = "blob";
    for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
    if (onProgress) request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onerror = () => reject(new Refusal(0, "The server cannot be reached, or the file cannot be read."));
    request.onload = async () => (request.status < 300 ? resolve(request.response) : reject(await refusalOf(request)));
    request.send(body);
  });
}

async function refusalOf({ status, response }) {
  try {
    return new Refusal(status, JSON.parse(await response.text()).error.message);
  } catch {
    return new Refusal(status, `The server answered ${status}. Try again in a moment.`);
  }
}

function formOf(fields, file) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.append(name, value);
  if (file) form.append("file", file);
  return form;
}

class Client {
  constructor(getToken) {
    this.getToken = getToken;
  }

  async call(method, route, request = {}) {
    const token = this.getToken();
    if (!/^[ -~]+$/.test(token)) throw new Refusal(401, "The token is missing.");
    // The page may be served under a stage's name, with or without a slash after it.
    const url = `${location.origin}${location.pathname.replace(/\/$/, "")}/${route}`;
    const reply = await send(method, url, { ...request, headers: { Authorization: `Bearer ${token}` } });
    return JSON.parse(await reply.text()).data;
  }

  // Resolves to a function that gives the files of an export, as blobs.
  // `report` is told what is going on and, if it is known, what share of that is done.
  async read(file, options, report) {
    const atOnce = await this.readFor(Object.keys(EXPORTS).filter((name) => EXPORTS[name].atOnce), file, options, report);
    const later = {};
    return async (name) => {
      if (EXPORTS[name].atOnce) return atOnce(name);
      later[name] ??= await this.readFor([name], file, options, () => {});
      return later[name](name);
    };
  }

  async readFor(names, file, options, report) {
    const fields = { ...options, multicolumn: "true", export: names.join(",") };
    if (file.size <= MAX_DIRECT_BYTES) {
      try {
        return await this.readDirectly(file, fields, report);
      } catch (error) {
        if (!TOO_MUCH_FOR_EXTRACT.includes(error.status)) throw error;
      }
    }
    return this.readByUpload(file, fields, report);
  }

  async readDirectly(file, fields, report) {
    const onProgress = (share) => (share < 1 ? report("Sending", share) : report("Reading"));
    const { exports } = await this.call("POST", "extract", { body: formOf(fields, file), onProgress });
    const line = (value) => `${JSON.stringify(value)}\n`;
    return async (name) => {
      const value = exports[name];
      const { type, several } = EXPORTS[name];
      const pieces = (file) => (type.endsWith("ndjson") ? file.map(line) : [type.endsWith("json") ? line(file) : file]);
      return (several ? value : [value]).map((file) => new Blob(pieces(file)));
    };
  }

  // The bucket takes no password: it tries the stack's own.
  async readByUpload(file, { password, ...fields }, report) {
    const slot = await this.call("POST", "uploads", { body: formOf({ ...fields, filename: file.name, size: file.size }) });
    await send("POST", slot.url, { body: formOf(slot.fields, file), onProgress: (share) => report("Uploading", share) });
    report("Reading in the background");
    const route = `uploads/${slot.key.split("/").map(encodeURIComponent).join("/")}`;
    const receipt = await this.awaitReceipt(route);
    if (receipt.error) throw new Refusal(422, `${receipt.error.message} ${receipt.error.remedy}`);
    // Links expire, so each download asks for new ones.
    return async (name) => Promise.all(((await this.call("GET", route)).links[name] ?? []).map((url) => send("GET", url)));
  }

  async awaitReceipt(route) {
    for (let pause = FIRST_POLL_MS, failures = 0; ; pause = Math.min(1.3 * pause, MAX_POLL_MS)) {
      await new Promise((resume) => setTimeout(resume, pause));
      try {
        const receipt = await this.call("GET", route);
        if (!receipt.pending) return receipt;
        failures = 0;
      } catch (error) {
        if (!PASSING.includes(error.status) || ++failures > MAX_FAILED_POLLS) throw error;
      }
    }
  }
}
