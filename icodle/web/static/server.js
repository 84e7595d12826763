// Requests to the site, and what the person sees when one fails.

const PATIENCE_MS = 20000;
const UNREACHABLE = "The site could not be reached.";
const problem = document.getElementById("problem");
const failed = new Set();

export async function post(route, body) {
  const response = await fetch(new URL(`page/${route}`, location.origin + location.pathname), {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body, (_, value) => (typeof value === "string" ? value.toWellFormed() : value)),
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  if (!response.ok) throw new Error("Refused", { cause: (await response.json()).error });
  return response;
}

// Wraps work that makes requests, so that a failure is shown and can be tried again.
// The work is given a function that says whether a later run has overtaken it.
export function attempt(work) {
  let runs = 0;
  return async function run() {
    const own = ++runs;
    const overtaken = () => own !== runs;
    try {
      await work(overtaken);
      if (!overtaken()) failed.delete(run);
    } catch (error) {
      if (overtaken()) return;
      failed.add(run);
      problem.firstElementChild.textContent = `${error.cause ?? UNREACHABLE} Your writing is still here.`;
    }
    problem.hidden = !failed.size;
  };
}

export function afterPause(work, milliseconds) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, milliseconds);
  };
}

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), PATIENCE_MS);
}

problem.querySelector("button").addEventListener("click", () => [...failed].forEach((run) => run()));
