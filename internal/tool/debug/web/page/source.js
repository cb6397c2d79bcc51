// The source: its lines with their counts, breakpoints and problems, and the choice of one line.

/** @import {Frame, Machine, Place, Problem, Program} from "./types.js" */

import { brief, byId, grouped, link, make, redraw, setText } from "./dom.js";
import { refresh, send, view } from "./server.js";

const source = byId("source");

/** Lines are laid out in chunks, and only those in sight, so that a long file costs nothing. */
const chunkLines = 100;

/** @type {Program | undefined} */
let program;
/** @type {Frame | undefined} */
let frame;
/** @type {Machine | null} */
let machine = null;
let fileName = "";
/** @type {HTMLElement[]} */
let rows = [];
/** @type {Set<number>} the lines that show counts */
let counted = new Set();

/**
 * Reports whether the program runs slowly enough for the eye to follow its line.
 * @param {Frame} frame
 */
export const isSlow = (frame) => frame.state === "running" && frame.speed > 0 && frame.speed <= 1000;

/** The line that commands apply to. */
export const chosenPlace = () => view.place ?? frame?.here;

/** @param {Program} next */
export function setProgram(next) {
  const sameText = JSON.stringify(program?.files) === JSON.stringify(next.files);
  program = next;
  machine = null;
  if (!sameText) view.place = null;
  const files = next.files ?? [];
  const error = next.problems?.find((problem) => !problem.warning);
  openFile(files.some((file) => file.name === fileName) ? fileName : (files[0]?.name ?? ""));
  if (error) reveal(error.place);

  const gains = byId("gains");
  const more = next.gains ? next.gains.after - next.gains.before : 0;
  const change = more === 0 ? "the same cycles" : `${grouped(Math.abs(more))} ${more < 0 ? "fewer" : "more"} cycles`;
  gains.className = ["less", "quiet", "more"][Math.sign(more) + 1];
  setText(gains, next.gains ? `Since the last save: ${change}` : "");
}

/** @param {string} name */
function openFile(name) {
  fileName = name;
  const files = program?.files ?? [];
  redraw(
    byId("files"),
    files.map((file) => file.name),
    () =>
      files.map((file) => {
        const tab = make("button", "", file.name.split("/").at(-1) ?? "");
        tab.title = file.name;
        tab.onclick = () => openFile(file.name);
        return tab;
      }),
  );
  for (const tab of byId("files").querySelectorAll("button")) tab.ariaPressed = String(tab.title === name);

  const file = files.find((each) => each.name === name);
  const gains = program?.gains?.lines[name] ?? {};
  rows = (file?.lines ?? []).map((text, index) => {
    const row = make(
      "div",
      file?.code[index] ? "line code" : "line",
      make("i", "", String(index + 1)),
      make("b"),
      make("b"),
      make("code", "", text),
    );
    row.id = `line-${index + 1}`;
    row.role = "option";
    const more = gains[index + 1];
    if (more)
      row.append(
        make("em", more < 0 ? "gain less" : "gain more", `${more < 0 ? "−" : "+"}${grouped(Math.abs(more))} cycles`),
      );
    return row;
  });
  const chunks = [];
  for (let first = 0; first < rows.length; first += chunkLines) {
    const chunk = make("div", "chunk", ...rows.slice(first, first + chunkLines));
    chunk.style.containIntrinsicHeight = `${chunk.children.length * 1.35}rem`;
    chunks.push(chunk);
  }
  const top = source.scrollTop;
  source.replaceChildren(...chunks);
  source.scrollTop = top;
  counted = new Set();
  marks.clear();
  shownProblems = "";
  update();
}

/**
 * @param {Frame} next
 * @param {boolean} moved says that the machine has come to rest somewhere new
 */
export function showSource(next, moved) {
  frame = next;
  machine = next.machine ?? machine;
  if (moved && view.place) {
    view.place = null;
    refresh();
  }
  if ((moved || isSlow(next)) && next.here.line > 0) reveal(next.here);
  update();
}

/** @type {Map<string, HTMLElement[]>} the rows that have each class */
const marks = new Map();

/**
 * @param {string} className
 * @param {(Place | null | undefined)[]} places
 */
function mark(className, places) {
  const marked = places.flatMap((place) => (place?.file === fileName ? (rows[place.line - 1] ?? []) : []));
  for (const row of marks.get(className) ?? []) row.classList.toggle(className, marked.includes(row));
  for (const row of marked) row.classList.toggle(className, true);
  marks.set(className, marked);
}

function update() {
  const problems = [...(program?.problems ?? []), ...(frame?.findings ?? [])];
  const failed = frame?.state === "ended" && frame.status.tone === "bad" ? frame.here : null;
  const isFast = frame?.state === "running" && !isSlow(frame);
  mark("here", isFast ? [] : [frame?.here]);
  mark("breakpoint", frame?.breakpoints ?? []);
  mark("wrong", [failed, ...problems.filter((problem) => !problem.warning).map((problem) => problem.place)]);
  for (const row of marks.get("chosen") ?? []) row.ariaSelected = null;
  mark("chosen", [view.place]);
  for (const row of marks.get("chosen") ?? []) row.ariaSelected = "true";
  const chosen = chosenPlace();
  source.setAttribute("aria-activedescendant", chosen?.file === fileName && !isFast ? `line-${chosen.line}` : "");
  showProblems(problems);
  if (machine && (frame?.machine || counted.size === 0)) showCounts(machine);
  if (!machine) setText(byId("totals"), "");
}

let shownProblems = "";

/** @param {Problem[]} problems */
function showProblems(problems) {
  const key = JSON.stringify(problems);
  if (key === shownProblems) return;
  shownProblems = key;
  for (const old of source.querySelectorAll(".problem")) old.remove();
  const items = problems.map(({ place, message, hint, warning }) => {
    if (place.file === fileName)
      rows[place.line - 1]?.append(make("em", warning ? "problem quiet" : "problem bad", message));
    const where = place.line > 0 ? `${place.file.split("/").at(-1)}:${place.line}: ` : "";
    const text = `${where}${warning ? "warning: " : ""}${message}${hint ? ` (${hint})` : ""}`;
    return make(
      "li",
      warning ? "warning" : "",
      link(text, () => choose(place)),
    );
  });
  byId("problems").replaceChildren(...items);
}

/** @param {Machine} machine */
function showCounts({ lines, own, library }) {
  const counts = lines[fileName] ?? {};
  const hottest = Object.values(counts).reduce((most, [, cycles]) => Math.max(most, cycles), 1);
  const now = new Set(Object.keys(counts).map(Number));
  for (const line of new Set([...counted, ...now])) {
    const [count, cycles] = counts[line] ?? [0, 0];
    const [countCell, cyclesCell] = rows[line - 1]?.querySelectorAll("b") ?? [];
    if (!cyclesCell) continue;
    setText(countCell, count ? brief(count) : "");
    setText(cyclesCell, count ? brief(cycles) : "");
    cyclesCell.style.setProperty("--heat", `${Math.round((100 * cycles) / hottest)}%`);
  }
  counted = now;
  const inLibrary = library.cycles > 0 ? `; library ${grouped(library.cycles)}` : "";
  setText(byId("totals"), `your code: ${grouped(own.cycles)} cycles${inLibrary}`);
}

/**
 * Scrolls a line into sight, with some of its neighbours.
 * @param {Place} place
 */
function reveal(place) {
  if (place.file !== fileName && program?.files?.some((file) => file.name === place.file)) openFile(place.file);
  if (place.file !== fileName || rows.length === 0) return;
  const height = source.scrollHeight > source.clientHeight ? source.scrollHeight / rows.length : 0;
  const top = (place.line - 1) * height - source.scrollTop;
  if (top < height || top > source.clientHeight - 3 * height) source.scrollTop += top - source.clientHeight / 3;
}

/** @param {Place} place */
export function choose(place) {
  if (place.line < 1) return;
  view.place = place;
  reveal(place);
  update();
  refresh();
}

export function toggleBreakpoint() {
  send({ name: "breakpoint", place: chosenPlace() });
}

source.onclick = (event) => {
  const row = event.target instanceof HTMLElement ? event.target.closest(".line") : null;
  if (!row) return;
  const place = { file: fileName, line: rows.indexOf(/** @type {HTMLElement} */ (row)) + 1 };
  if (event.target === row.firstChild) send({ name: "breakpoint", place });
  view.place = place;
  update();
  refresh();
};

source.onkeydown = (event) => {
  const page = 20;
  /** @type {Record<string, number>} */
  const moves = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -rows.length, End: rows.length };
  const from = chosenPlace();
  if (event.key in moves) {
    const line = (from?.file === fileName ? from.line : 0) + moves[event.key];
    choose({ file: fileName, line: Math.min(Math.max(line, 1), rows.length) });
  } else if (event.key === "Enter" || event.key === " ") {
    toggleBreakpoint();
  } else {
    return;
  }
  event.preventDefault();
};
