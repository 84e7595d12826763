// Requests to the site.

import { toJson } from "./page.js";

const PATIENCE_MS = 20000;
const WRONG_TOKEN = "The site no longer takes this password. Reload the page, and give the new one.";

export async function post(route, body) {
  const response = await fetch(new URL(`page/${route}`, location.origin + location.pathname), {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: toJson(body),
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  if (response.ok) return response;
  throw new Error("Refused", { cause: response.status === 401 ? WRONG_TOKEN : (await response.json()).error });
}
