// The panel below the source: a line's instructions and their costs, the trace, the pipeline and the caches.

/** @import {Cache, Frame, Machine, Passage, Place, Program, Traced} from "./types.js" */

import { byId, grouped, link, make, redraw, tabbed } from "./dom.js";
import { refresh, view } from "./server.js";
import { choose } from "./source.js";

const panel = byId("panel");

/** @param {string} text */
const remark = (text) => [make("p", "quiet", text)];

/** @param {string[]} titles */
const heading = (...titles) => make("tr", "", ...titles.map((title) => make("th", "", title)));

/** @param {(Node | string)[]} contents */
const cells = (...contents) => contents.map((content) => make("td", "", content));

/** @param {Place} place */
const lineLink = (place) => (place.line > 0 ? link(String(place.line), () => choose(place)) : "");

/** @param {Machine["code"]} code */
function drawCode(code) {
  if (!code?.instructions)
    return remark("Click a line with an instruction, to see what it was assembled as and why it costs what it does.");
  const rows = code.instructions.map((each) =>
    make(
      "tr",
      each.next ? "here" : "",
      ...cells(each.address, each.code, each.text, grouped(each.count), grouped(each.cycles)),
      make("td", "words", each.why),
    ),
  );
  return [
    make(
      "table",
      "",
      heading(
        code.place.line > 0 ? `line ${code.place.line}` : "address",
        "code",
        "instruction",
        "count",
        "cycles",
        "cycles each time",
      ),
      ...rows,
    ),
  ];
}

/** @param {Traced[] | null} trace */
function drawTrace(trace) {
  if (!trace) return remark("This shows the last instructions that ran, once the program is paused.");
  const rows = trace.map((line) =>
    make("tr", "", ...cells(lineLink(line.place), line.code, String(line.cycles), line.text, line.changes)),
  );
  return [make("table", "", heading("line", "code", "cycles", "instruction", "changes"), ...rows)];
}

/** @param {Passage[] | null | undefined} passages */
function drawPipeline(passages) {
  if (!passages)
    return remark(
      "This shows the commonest way so far through the lines around this one, once they have run and the program is paused.",
    );
  const length = Math.max(...passages.map((passage) => passage.stages.length));
  const rows = passages.map(({ place, text, stages, note }) => {
    const boxes = stages.map((stage) => make("td", `stage ${stage === "·" ? "bubble" : stage && "busy"}`, stage));
    const why = make("td", "words", note);
    why.colSpan = length + 1 - stages.length;
    return make("tr", "", ...cells(lineLink(place), text), ...boxes, why);
  });
  return [make("table", "", ...rows)];
}

/** @param {Cache} cache */
function drawCache({ title, hits, misses, blocks, more }) {
  const rate = hits + misses > 0 ? `, so ${((100 * hits) / (hits + misses)).toFixed(1)}% hit` : "";
  const held = (blocks ?? []).map(({ set, name, dirty }) =>
    make("code", dirty ? "dirty" : "", `set ${set}: ${name}${dirty ? " (dirty)" : ""}`),
  );
  return [
    make("p", "", make("b", "", `${grouped(hits)} hits and ${grouped(misses)} misses${rate}`), ` in the ${title}`),
    make("div", "blocks", ...held, more ? "and more" : ""),
  ];
}

/** @param {Frame} frame */
export function showCosts({ machine, state }) {
  if (!machine) {
    if (state === "broken") redraw(panel, null, () => []);
    return;
  }
  /** @type {Record<string, () => Node[]>} */
  const drawings = {
    line: () => drawCode(machine.code),
    trace: () => drawTrace(machine.trace),
    pipeline: () => drawPipeline(machine.pipeline?.passages),
    cache: () => (machine.caches ?? []).flatMap(drawCache),
  };
  const data = [view.panel, machine.code, machine.trace, machine.pipeline, machine.caches];
  if (redraw(panel, data, drawings[view.panel]) && view.panel === "trace") panel.scrollTop = panel.scrollHeight;
}

/** @param {Program} program */
export function offerPanels(program) {
  /** @type {Record<string, boolean>} */
  const missing = { pipeline: !program.hasPipeline, cache: !program.hasCache };
  for (const tab of byId("panels").querySelectorAll("button")) tab.hidden = missing[tab.value] ?? false;
}

tabbed(byId("panels"), view.panel, (name) => {
  view.panel = name;
  panel.scrollTop = 0;
  refresh();
});
