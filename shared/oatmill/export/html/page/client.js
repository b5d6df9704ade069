// Requests to the API and the buckets. Each can be cancelled, and none waits for ever.

// The server fills this in from its registry: each export's suffix and media type, and whether it is several files.
const EXPORTS = /* exports */ {};
// The page may be served under a stage's name, with or without a slash after it.
const API = `${location.origin}${location.pathname.replace(/\/$/, "")}/`;
// The gateway answers within 30 seconds, so a request that is silent for twice that is lost.
const MAX_SILENCE_MS = 60_000;
// For a reply that says when to come back, and for the gateway's throttle, which does not.
const MAX_RETRIES = 3;
const THROTTLE_PAUSE_SECONDS = 1;

class Refusal extends Error {
  constructor(reason, message, { status = 0, retryAfter = 0 } = {}) {
    super(message);
    Object.assign(this, { reason, status, retryAfter });
  }
}

function pause(milliseconds, signal) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const stop = () => reject(signal.reason);
    signal?.addEventListener("abort", stop);
    setTimeout(() => resolve(signal?.removeEventListener("abort", stop)), milliseconds);
  });
}

// Not fetch, which cannot tell how much of a file has been sent.
function send(method, url, { body, headers = {}, signal, onProgress } = {}) {
  const request = new XMLHttpRequest();
  let silence;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    signal?.addEventListener("abort", () => reject(signal.reason));
    const heard = () => {
      clearTimeout(silence);
      silence = setTimeout(() => reject(new Refusal("silent", "The server did not answer in time.")), MAX_SILENCE_MS);
    };
    request.open(method, url);
    request.responseType = "blob";
    for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
    request.onprogress = heard;
    if (onProgress) {
      request.upload.addEventListener("progress", heard);
      request.upload.addEventListener("progress", ({ loaded, total }) => onProgress(loaded / total));
    }
    request.onerror = () =>
      reject(new Refusal("unreachable", "The server cannot be reached, or the file cannot be read."));
    request.onload = async () => (request.status < 300 ? resolve(request.response) : reject(await refusalOf(request)));
    heard();
    request.send(body);
  }).finally(() => {
    if (request.readyState !== XMLHttpRequest.DONE) request.abort();
    clearTimeout(silence);
  });
}

async function refusalOf(request) {
  const { status, response } = request;
  const retryAfter = Number(request.getResponseHeader("Retry-After")) || (status === 429 ? THROTTLE_PAUSE_SECONDS : 0);
  try {
    const { reason, message } = JSON.parse(await response.text()).error;
    return new Refusal(reason, message, { status, retryAfter });
  } catch {
    return new Refusal("unknown", `The server answered ${status}. Try again in a moment.`, { status, retryAfter });
  }
}

function formOf(fields, file) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) if (value) form.append(name, value);
  if (file) form.append("file", file);
  return form;
}

async function callApi(method, route, { onWait, ...request } = {}) {
  for (let retries = 0; ; retries += 1) {
    try {
      const reply = await send(method, API + route, { ...request, headers: token.headers() });
      return JSON.parse(await reply.text()).data;
    } catch (error) {
      if (error.status === 401) token.refuse();
      if (!error.retryAfter || retries === MAX_RETRIES) throw error;
      onWait?.(error.retryAfter);
      await pause(1000 * error.retryAfter, request.signal);
    }
  }
}
