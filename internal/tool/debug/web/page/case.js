// The lab's case: which it is, and what the lab expected of it.

/** @import {Case} from "./types.js" */

import { byId, make, redraw, setText } from "./dom.js";
import { send } from "./server.js";

const cases = byId("cases", HTMLSelectElement);

/**
 * @param {string} source
 * @param {string} caption
 */
function figure(source, caption) {
  const image = make("img");
  image.src = source;
  image.alt = caption;
  return make("figure", "", image, make("figcaption", "quiet", caption));
}

/** @param {Case | null} shown */
export function showCase(shown) {
  byId("case").hidden = shown === null;
  if (!shown) return;
  const names = [...new Set([...(shown.failing ?? []), shown.name])];
  redraw(cases, names, () => names.map((name) => new Option(name, name)));
  cases.value = shown.name;
  setText(byId("verdict"), shown.passed ? "passes" : `fails: ${shown.message}`);
  byId("verdict").className = shown.passed ? "good" : "bad";
  const details = [shown.shown, shown.diff].filter(Boolean).map((text) => make("pre", "", text));
  const pictures = shown.expected
    ? [figure(shown.expected, "expected"), figure(shown.wrong, "wrong pixels, in pink")]
    : [];
  byId("case-details").replaceChildren(...details, ...pictures);
  byId("case-more").hidden = details.length + pictures.length === 0;
}

cases.onchange = () => send({ name: "case", text: cases.value });
