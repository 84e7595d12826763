// Starts the page.

import { field } from "./editor.js";
import "./entries.js";
import "./marks.js";
import { byId } from "./page.js";
import { begin } from "./saving.js";

const SAMPLE = `I gave my presentation this morning and lost my place on the third slide. \
I always mess everything up. Priya asked a question at the end, and we talked for a while.

My manager hasn't replied to my email, so she must think I'm useless. \
I walked home through the park and made some soup. I'm such a failure.`;

function append(text) {
  field.value += text;
  field.dispatchEvent(new Event("input"));
}

byId("sample")?.addEventListener("click", () => {
  append(SAMPLE);
  field.focus();
});

// The person may have begun to type before this script arrived.
const typed = field.value;
begin();
if (typed && typed !== field.value) append(typed);
