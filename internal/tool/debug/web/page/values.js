// Registers, memory and the stack, and what can be done with the one value that is chosen.

/** @import {Cell, Frame, Machine, Row, Spot} from "./types.js" */

import { byId, link, make, redraw, setText, sync, tabbed } from "./dom.js";
import { refresh, send, view } from "./server.js";
import { choose as chooseLine } from "./source.js";

export const pixelKind = 2;

const value = byId("value", HTMLInputElement);
const where = byId("where", HTMLInputElement);

/** @type {{spot: Spot, name: string, text: string} | null} */
let chosen = null;
/** @type {Frame | undefined} */
let frame;
/** @type {Machine | null} */
let machine = null;
/** @type {WeakMap<Element, Cell>} */
const cellOf = new WeakMap();

// The bits of each value that has been shown, at this stop and at the one before.
/** @type {Map<string, string>} */
let present = new Map();
/** @type {Map<string, string>} */
let previous = new Map();

/** @param {Spot} spot */
const keyOf = (spot) => [spot.kind, spot.reg ?? 0, spot.address ?? 0, spot.size ?? 0, spot.x ?? 0, spot.y ?? 0].join();

/** @param {Spot} spot */
const isWatched = (spot) => (frame?.watches ?? []).some((watch) => keyOf(watch.spot) === keyOf(spot));

export const chosenSpot = () => chosen?.spot;

/**
 * @param {Spot} spot
 * @param {string} name
 * @param {string} text
 */
export function chooseSpot(spot, name, text = "") {
  chosen = { spot, name, text };
  value.value = text;
  update();
  document.dispatchEvent(new Event("chosen"));
}

/**
 * Keeps the chosen value's box up to date, but for while someone types in it.
 * @param {string} text
 */
function offer(text) {
  if (!chosen || text === chosen.text) return;
  if (document.activeElement === value && value.value !== chosen.text) return;
  chosen.text = text;
  value.value = text;
}

export function findWriter() {
  if (chosen) send({ name: "writer", spot: chosen.spot });
}

/**
 * @param {Frame} next
 * @param {boolean} moved
 */
export function showValues(next, moved) {
  const isNew = next.machine || next.state === "broken";
  if (moved) {
    previous = next.program ? new Map() : present;
    present = new Map();
  }
  frame = next;
  if (isNew) {
    machine = next.machine;
    update();
  }
}

function update() {
  const floats = machine?.floats ?? [];
  showNamed(byId("registers"), machine?.registers ?? []);
  showNamed(byId("floats"), floats);
  showCells(byId("flags"), machine?.flags ?? [], true);
  const floatsMore = byId("floats-more", HTMLDetailsElement);
  floatsMore.hidden = floats.every((cell) => cell.bits === "0");
  floatsMore.open ||= floatsMore.hidden;

  const memory = machine?.memory ?? [];
  const none =
    machine && memory.length === 0 ? "The program has no labelled data. Type an address above to see any memory." : "";
  setText(byId("memory-note"), machine?.memoryError || none);
  showRows(byId("memory"), memory);
  showRows(byId("stack"), machine?.stack ?? []);
  const calls = machine?.calls ?? [];
  redraw(byId("calls"), calls, () =>
    calls.map(({ name, place }, depth) => {
      const text = `${depth === 0 ? "in" : "from"} ${name}`;
      return make("li", "", place.line > 0 ? link(`${text}, line ${place.line}`, () => chooseLine(place)) : text);
    }),
  );
  for (const group of document.querySelectorAll(".cells")) keepOneTabStop(group);
  showChoice();
}

/**
 * @param {HTMLElement} parent
 * @param {Cell[]} cells
 */
function showNamed(parent, cells) {
  const name = Math.max(...cells.map((cell) => cell.name.length), 1);
  const text = Math.max(...cells.map((cell) => cell.text.length), 6);
  const forNote = cells.length > 16 ? 0 : 7; // many registers leave no room, and their notes are only in their titles
  parent.style.setProperty("--name", `${name}ch`);
  parent.style.setProperty("--cell", `${0.58 * (name + text + forNote + 2)}rem`);
  showCells(parent, cells, true, forNote > 0);
}

/** @type {Record<string, string>} */
const quiet = { "'\\0'": "∅", "'\\n'": "↵", "'\\r'": "←", "'\\t'": "→", "'\\''": "'", "'\\\\'": "\\" };

/**
 * @param {Element} parent
 * @param {Cell[]} cells
 * @param {boolean} named
 * @param {boolean} noted
 */
function showCells(parent, cells, named, noted = false) {
  const create = () => {
    const button = make("button", "cell", make("i"), make("span"), make("small"));
    button.tabIndex = -1;
    return button;
  };
  sync(parent, cells, create, (button, cell) => {
    const key = cell.fixed ? cell.name : keyOf(cell.spot);
    const letter = named || view.form ? undefined : (quiet[cell.text] ?? cell.text.match(/^'(.)'$/)?.[1]);
    if (frame?.state !== "running") present.set(key, cell.bits);
    cellOf.set(button, cell);
    if (chosen && key === keyOf(chosen.spot)) offer(cell.text);
    setText(button.children[0], named ? cell.name : "");
    setText(button.children[1], letter ?? cell.text);
    setText(button.children[2], noted ? (cell.note ?? "") : "");
    button.title = `${cell.name} = ${cell.text}${cell.note ? `, which is ${cell.note}` : ""}`;
    button.disabled = cell.fixed ?? false;
    button.ariaPressed = String(chosen !== null && key === keyOf(chosen.spot));
    button.classList.toggle("letter", letter !== undefined);
    button.classList.toggle("changed", frame?.state !== "running" && (previous.get(key) ?? cell.bits) !== cell.bits);
    button.classList.toggle("watched", !cell.fixed && isWatched(cell.spot));
  });
}

/**
 * @param {HTMLElement} parent
 * @param {Row[]} rows
 */
function showRows(parent, rows) {
  const create = () => make("div", "row", make("b"), make("div", "", make("span"), make("span")));
  sync(parent, rows, create, (element, row) => {
    const [name, body] = element.children;
    setText(name, row.name);
    showCells(body.children[0], row.cells ?? [], false);
    redraw(body.children[1], [row.note, row.more], () => [
      make("small", "quiet", row.note),
      row.more ? link("more…", () => showMemoryAt(row.more)) : "",
    ]);
  });
}

/** @param {string} text */
function showMemoryAt(text) {
  where.value = text;
  view.where = text;
  byId("memory-view").scrollTop = 0;
  refresh();
}

function showChoice() {
  byId("unchosen").hidden = chosen !== null;
  byId("chosen").hidden = chosen === null;
  if (chosen) {
    setText(byId("chosen-name"), chosen.name);
    byId("watch").ariaPressed = String(isWatched(chosen.spot));
    byId("setting").hidden = chosen.spot.kind === pixelKind;
  }
  const watches = frame?.watches ?? [];
  redraw(byId("watches"), watches, () =>
    watches.map(({ spot, name }) => {
      const button = make("button", "", `watching ${name} ✕`);
      button.title = "Stop watching";
      button.onclick = () => send({ name: "watch", spot });
      return button;
    }),
  );
}

/**
 * Tab passes a group of cells as one, and the arrows move within it.
 * @param {Element} group
 */
function keepOneTabStop(group) {
  if (!group.querySelector('.cell[tabindex="0"]')) group.querySelector(".cell")?.setAttribute("tabindex", "0");
}

/**
 * @param {HTMLElement[]} cells
 * @param {HTMLElement} from
 * @param {string} key
 */
function neighbour(cells, from, key) {
  const index = cells.indexOf(from);
  if (key === "ArrowLeft" || key === "ArrowRight") return cells[index + (key === "ArrowLeft" ? -1 : 1)];
  const { left, top } = from.getBoundingClientRect();
  const onward = key === "ArrowDown" ? cells.slice(index) : cells.slice(0, index).reverse();
  const boxes = onward
    .map((cell) => ({ cell, box: cell.getBoundingClientRect() }))
    .filter(({ box }) => Math.abs(box.top - top) > 2);
  const row = boxes.filter(({ box }) => Math.abs(box.top - boxes[0].box.top) <= 2);
  return row.sort((x, y) => Math.abs(x.box.left - left) - Math.abs(y.box.left - left))[0]?.cell;
}

for (const group of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".cells"))) {
  group.addEventListener("click", (event) => {
    const button = event.target instanceof Element ? event.target.closest(".cell") : null;
    const cell = button && cellOf.get(button);
    if (!cell) return;
    for (const other of group.querySelectorAll('.cell[tabindex="0"]')) other.setAttribute("tabindex", "-1");
    button.setAttribute("tabindex", "0");
    chooseSpot(cell.spot, cell.name, cell.text);
  });
  group.addEventListener("keydown", (event) => {
    if (!event.key.startsWith("Arrow") || !(event.target instanceof HTMLElement) || !cellOf.has(event.target)) return;
    event.preventDefault();
    const next = neighbour(
      [...group.querySelectorAll("button")].filter((each) => cellOf.has(each) && !each.disabled),
      event.target,
      event.key,
    );
    next?.focus();
    next?.click();
  });
}

byId("writer").onclick = findWriter;
byId("watch").onclick = () => chosen && send({ name: "watch", spot: chosen.spot });
byId("chosen").onsubmit = (event) => {
  event.preventDefault();
  if (chosen) send({ name: "set", spot: chosen.spot, text: value.value });
};
byId("finder").onsubmit = (event) => event.preventDefault();
where.oninput = () => showMemoryAt(where.value);
byId("size").onchange = () => {
  view.size = Number(byId("size", HTMLSelectElement).value);
  refresh();
};
byId("form").onchange = () => {
  view.form = byId("form", HTMLSelectElement).value;
  refresh();
};
tabbed(byId("stores"), "memory", (store) => {
  byId("memory-view").hidden = store !== "memory";
  byId("finder").hidden = store !== "memory";
  byId("stack-view").hidden = store !== "stack";
});
