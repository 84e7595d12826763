// The note on support and any failure. They stay in view: beside the writing, or in a bar above it.

import { caretBox, field } from "./editor.js";
import { entry } from "./entry.js";
import { byId, on, say } from "./page.js";

const CARET_MARGIN = 56;
const [dock, support, problem] = ["dock", "support", "problem"].map(byId);
const note = support.querySelector("details");
const failed = new Map();
let dismissed;

// Wraps work that may fail, so that a failure is shown and can be tried again.
// The work is given a function that says whether a later run has overtaken it.
export function attempt(work, failure = "The site could not be reached, so your writing is not being read.") {
  let runs = 0;
  return async function run() {
    const own = ++runs;
    const overtaken = () => own !== runs;
    try {
      await work(overtaken);
      if (!overtaken()) failed.delete(run);
    } catch (error) {
      if (!overtaken()) failed.set(run, error.cause ?? failure);
    }
    const words = [...new Set(failed.values())].join(" ");
    if (words !== dismissed) dismissed = undefined;
    say(problem.firstElementChild, words);
    problem.hidden = !words || words === dismissed;
  };
}

export function focusSupport() {
  note.open = true;
  support.focus({ preventScroll: true });
}

function showSupport() {
  if (support.hidden) note.open = true;
  support.hidden = !entry.risk.length;
}

const barHeight = () => (getComputedStyle(dock).position === "fixed" ? dock.offsetHeight : 0);

// A phone's keyboard leaves a smaller view, which slides over the page and its fixed bar.
function fitBar() {
  dock.style.setProperty("--view-top", `${visualViewport.offsetTop}px`);
  dock.style.setProperty("--view-height", `${visualViewport.height}px`);
}

function keepWritingInView() {
  const active = document.activeElement;
  if (!barHeight() || !active.matches("textarea")) return;
  const box = active === field ? caretBox() : active.getBoundingClientRect();
  const [top, bottom] = [dock.getBoundingClientRect().bottom, visualViewport.offsetTop + visualViewport.height];
  const margin = Math.min(CARET_MARGIN, (bottom - top - box.height) / 2);
  const by = Math.min(box.top - margin - top, Math.max(box.bottom + margin - bottom, 0));
  // A box that is too tall for the view is left as the browser placed it.
  if (margin >= 0) scrollBy({ top: by, behavior: "instant" });
}

new ResizeObserver(() => {
  document.documentElement.style.setProperty("--bar-height", `${barHeight()}px`);
  keepWritingInView();
}).observe(dock);
for (const name of ["resize", "scroll"]) visualViewport.addEventListener(name, fitBar);
for (const name of ["input", "keyup"]) on(name, keepWritingInView);
for (const name of ["entry-opened", "entry-changed"]) on(name, showSupport);
byId("try-again").addEventListener("click", () => [...failed.keys()].forEach((run) => run()));
byId("dismiss").addEventListener("click", () => {
  dismissed = problem.firstElementChild.textContent;
  problem.hidden = true;
});
