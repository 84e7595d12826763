// Which forms recur in the kept entries, and how the person's belief in those thoughts moved.

import { byId, fromTemplate, tagOf } from "./page.js";

const MONTHS_SHOWN = 12;
const MONTH = new Intl.DateTimeFormat(undefined, { month: "long", year: "numeric", timeZone: "UTC" });
const RATING = new RegExp(`^(?:${byId("row").content.querySelector("[pattern]").pattern})$`);

const isRated = ({ before, after }) => RATING.test(before) && RATING.test(after);

export function drawPatterns(entries) {
  const [forms, months] = [new Map(), new Map()];
  const add = (groups, key, thought) => (groups.get(key) ?? groups.set(key, []).get(key)).push(thought);
  for (const { date, thoughts } of entries) {
    for (const thought of thoughts.filter(({ labels }) => labels.length)) {
      add(months, date.slice(0, 7), thought);
      if (!thought.unsure) for (const label of thought.labels) add(forms, label, thought);
    }
  }
  fill(byId("by-form"), [...forms].sort(([, a], [, b]) => b.length - a.length), tagOf);
  fill(byId("by-month"), [...months].slice(0, MONTHS_SHOWN), (month) => MONTH.format(new Date(month)));
  byId("patterns").hidden = !months.size;
}

function fill(body, groups, name) {
  const most = Math.max(...groups.map(([, thoughts]) => thoughts.length));
  const rows = groups.map(([key, thoughts]) => {
    const row = fromTemplate("pattern");
    const rated = thoughts.filter(isRated);
    const mean = (when) => Math.round(rated.reduce((sum, each) => sum + parseInt(each[when]), 0) / rated.length);
    row.cells[0].append(name(key));
    row.cells[1].prepend(thoughts.length);
    row.querySelector(".bar").style.setProperty("--share", thoughts.length / most);
    row.cells[2].prepend(rated.length ? `${mean("before")}% → ${mean("after")}% ` : "");
    row.querySelector(".quiet").append(rated.length ? `(${rated.length} rated)` : "Not rated");
    return row;
  });
  body.replaceChildren(...rows);
}
