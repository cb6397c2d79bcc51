// The program's display and console, and the keys and the mouse that go to it.

/** @import {ConsoleView, Frame, InputEvent, Picture, Program, Run} from "./types.js" */

import { byId, make, redraw, setText, sync } from "./dom.js";
import { refresh, send, view } from "./server.js";
import { chooseSpot, chosenSpot, pixelKind } from "./values.js";

export const screen = byId("screen");
const terminal = byId("console");
const canvas = byId("canvas", HTMLCanvasElement);

/** The colours of Windows' console, in a terminal's order. */
const palette = [
  "",
  "#0c0c0c",
  "#c50f1f",
  "#13a10e",
  "#c19c00",
  "#0037da",
  "#881798",
  "#3a96dd",
  "#cccccc",
  "#767676",
  "#e74856",
  "#16c60c",
  "#f9f1a5",
  "#3b78ff",
  "#b4009e",
  "#61d6d6",
  "#f2f2f2",
];

/** @type {Frame | undefined} */
let frame;
/** @type {ConsoleView} */
let text = { lines: [], column: 0, row: 0, hidden: false };

let image = new ImageData(1, 1);

/** @param {Program} program */
export function offerDisplay(program) {
  byId("show-display-label").dataset.exists = String(program.hasDisplay);
}

/**
 * @param {Frame} next
 * @param {Uint32Array} runs
 */
export function showScreen(next, runs) {
  const changed = next.console.view || next.console.draft !== frame?.console.draft || next.state !== frame?.state;
  frame = next;
  text = next.console.view ?? text;
  const offer = byId("show-display-label");
  offer.hidden = offer.dataset.exists !== "true" || (next.picture !== null && !view.display);
  byId("display").hidden = next.picture === null;
  byId("pick-pixel").hidden = next.picture === null;
  byId("end-input", HTMLButtonElement).disabled = next.state !== "waiting";
  if (next.picture && runs.length > 0) showPicture(next.picture, runs);
  // The pane never shrinks again, or it would jump whenever a game cleared it.
  const isUsed = next.picture || next.state === "waiting" || text.lines?.some((line) => line.length > 0);
  if (isUsed) byId("screen-pane").classList.remove("unused");
  if (changed) showConsole();
  showFocus();
}

/**
 * @param {Picture} picture
 * @param {Uint32Array} runs
 */
function showPicture({ width, height, zoomX, zoomY }, runs) {
  if (canvas.width !== width) canvas.width = width;
  if (canvas.height !== height) canvas.height = height;
  byId("picture").style.setProperty("--ratio", String((width * zoomX) / (height * zoomY)));
  if (image.width !== width || image.height !== height) image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let run = 0, at = 0; run < runs.length; run += 2) {
    pixels.fill(runs[run + 1], at, at + runs[run]);
    at += runs[run];
  }
  canvas.getContext("2d", { alpha: false })?.putImageData(image, 0, 0);
}

/** @param {Run} run */
function drawRun({ text, ink, paper }) {
  const span = make("span", "", text);
  span.style.color = palette[ink ?? 0];
  span.style.background = palette[paper ?? 0];
  return span;
}

/**
 * Draws the line that has the cursor, and there what is being typed.
 * @param {Run[]} runs
 * @param {string} draft
 */
function drawWithCursor(runs, draft) {
  const cells = runs.flatMap((run) => [...run.text].map((text) => ({ ...run, text })));
  const typed = [...draft].map((text) => ({ text }));
  const at = text.column + typed.length;
  while (cells.length <= at) cells.push({ text: " " });
  cells.splice(text.column, typed.length, ...typed);
  const spans = cells.map(drawRun);
  spans[at].className = "cursor";
  return spans;
}

function showConsole() {
  const lines = text.lines ?? [];
  const draft = frame?.console.draft ?? "";
  const hasCursor = frame?.state === "waiting" || (!text.hidden && frame?.state === "paused");
  const wasAtEnd = terminal.scrollHeight - terminal.scrollTop - terminal.clientHeight < 40;
  sync(
    terminal,
    lines,
    () => make("div"),
    (row, runs, y) => {
      const here = hasCursor && y === text.row;
      redraw(row, [runs, here && [text.column, draft]], () => (here ? drawWithCursor(runs, draft) : runs.map(drawRun)));
    },
  );
  const isEmpty = draft === "" && lines.every((runs) => runs.length === 0);
  screen.classList.toggle("silent", isEmpty && Boolean(frame?.picture));
  fitConsole();
  if (wasAtEnd || frame?.moving) terminal.scrollTop = terminal.scrollHeight;
}

/** Shrinks the text until all its width is in sight, and all of a game's height too. */
function fitConsole() {
  const [glyphWidth, lineHeight, least, tallest] = [0.605, 1.17, 6, 60];
  const lines = text.lines ?? [];
  const columns = lines.reduce(
    (most, runs) =>
      Math.max(
        most,
        runs.reduce((sum, run) => sum + run.text.length, 0),
      ),
    1,
  );
  const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  const isPlaced = frame?.animated && !frame.picture && lines.length <= tallest;
  const byWidth = (terminal.clientWidth - rem) / (columns + 1) / glyphWidth;
  const byHeight = isPlaced ? (terminal.clientHeight - rem / 2) / lines.length / lineHeight : Number.POSITIVE_INFINITY;
  const largest = document.body.classList.contains("enlarged") ? 1.6 * rem : rem;
  const size = Math.max(Math.min(byWidth, byHeight, largest), isPlaced ? least : 0.75 * rem);
  terminal.style.setProperty("--size", `${size.toFixed(1)}px`);
}

/** The screen then has the focus, but the keys are still the debugger's: S must step, and not drop the recording. */
const isChoosingPixel = () => !frame?.moving && chosenSpot()?.kind === pixelKind;

function showFocus() {
  let hint = frame?.moving ? "click it to type" : "";
  if (document.activeElement === screen) {
    hint = frame?.moving ? "keys go to the program; F8 pauses" : "keys are kept for the program";
    if (isChoosingPixel()) hint = "the arrows move the choice";
  }
  setText(byId("typing"), hint);
}

// Keys.

const [press, release, move] = [1, 2, 3];
const pointer = 0xff;

/** @type {Record<string, string>} what a terminal sends for the keys that are no character */
const sequences = {
  Enter: "\n",
  Backspace: "\b",
  Escape: "\x1b",
  Delete: "\x7f",
  ArrowUp: "\x1b[A",
  ArrowDown: "\x1b[B",
  ArrowRight: "\x1b[C",
  ArrowLeft: "\x1b[D",
  Home: "\x1b[H",
  End: "\x1b[F",
};

/** @type {Set<number>} */
const held = new Set();

/**
 * @param {InputEvent[]} events
 * @param {string} [typed]
 */
function give(events, typed) {
  send({ name: "input", events, text: typed });
}

screen.addEventListener("keydown", (event) => {
  const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (event.key === "Tab" || /^F\d+$/.test(event.key) || isShortcut) return;
  if (isChoosingPixel()) {
    if (event.key.startsWith("Arrow")) movePixel(event);
    return;
  }
  event.preventDefault();
  event.stopPropagation();
  const typed = sequences[event.key] ?? ([...event.key].length === 1 ? event.key : undefined);
  if (!frame?.moving && (event.repeat || typed === undefined)) return;
  const key = event.keyCode & 0xff; // Windows' virtual-key code, which is what the guests' libraries use
  const events = held.has(key) || key === 0 ? [] : [{ action: press, key }];
  held.add(key);
  give(events, typed);
});

/** @param {number[]} keys */
function letGo(keys) {
  const events = keys.filter((key) => held.delete(key)).map((key) => ({ action: release, key }));
  if (events.length > 0) give(events);
}

screen.addEventListener("keyup", (event) => letGo([event.keyCode & 0xff]));
screen.addEventListener("focus", showFocus);
screen.addEventListener("blur", () => {
  letGo([...held]);
  showFocus();
});
document.addEventListener("paste", (event) => {
  if (document.activeElement === screen) give([], event.clipboardData?.getData("text").replaceAll("\r\n", "\n"));
});

// The mouse is the program's while that runs. Otherwise it chooses a pixel.

/** @param {MouseEvent} event */
function pixelUnder(event) {
  const box = canvas.getBoundingClientRect();
  /** @type {(share: number, size: number) => number} */
  const along = (share, size) => Math.min(Math.max(Math.floor(share * size), 0), size - 1);
  return {
    x: along((event.clientX - box.left) / box.width, canvas.width),
    y: along((event.clientY - box.top) / box.height, canvas.height),
  };
}

/** @param {{x: number, y: number}} pixel */
function choosePixel({ x, y }) {
  chooseSpot({ kind: pixelKind, x, y }, `pixel (${x}, ${y})`);
}

/** @param {KeyboardEvent} event */
function movePixel(event) {
  const { x = 0, y = 0 } = chosenSpot() ?? {};
  const stride = event.shiftKey ? 10 : 1;
  /** @type {(from: number, less: string, more: string, size: number) => number} */
  const along = (from, less, more, size) =>
    Math.min(Math.max(from + stride * (Number(event.key === more) - Number(event.key === less)), 0), size - 1);
  choosePixel({
    x: along(x, "ArrowLeft", "ArrowRight", canvas.width),
    y: along(y, "ArrowUp", "ArrowDown", canvas.height),
  });
  event.preventDefault();
}

document.addEventListener("chosen", () => {
  const { kind, x = 0, y = 0 } = chosenSpot() ?? {};
  const marker = byId("pixel");
  marker.hidden = kind !== pixelKind;
  showFocus();
  marker.style.left = `${(100 * x) / canvas.width}%`;
  marker.style.top = `${(100 * y) / canvas.height}%`;
  marker.style.width = `${100 / canvas.width}%`;
  marker.style.height = `${100 / canvas.height}%`;
});

/** The virtual-key codes of the left, middle and right buttons. */
const buttons = [1, 4, 2];

canvas.onpointerdown = (event) => {
  if (frame?.state !== "running") {
    choosePixel(pixelUnder(event));
  } else if (event.button < buttons.length) {
    canvas.setPointerCapture(event.pointerId);
    give([{ action: press, key: buttons[event.button], ...pixelUnder(event) }]);
  }
};
canvas.onpointerup = (event) => {
  if (canvas.hasPointerCapture(event.pointerId))
    give([{ action: release, key: buttons[event.button], ...pixelUnder(event) }]);
};
canvas.onpointermove = (event) => {
  if (frame?.state === "running" && !frame.replaying) give([{ action: move, key: pointer, ...pixelUnder(event) }]);
};
canvas.oncontextmenu = (event) => {
  if (frame?.state === "running") event.preventDefault();
};

byId("pick-pixel").onclick = () => {
  choosePixel({ x: canvas.width >> 1, y: canvas.height >> 1 });
  screen.focus();
};
byId("end-input").onclick = () => send({ name: "input", end: true });
byId("enlarge").onclick = () => {
  byId("enlarge").ariaPressed = String(document.body.classList.toggle("enlarged"));
  if (frame?.moving) screen.focus();
};
byId("show-display").onchange = () => {
  view.display = byId("show-display", HTMLInputElement).checked;
  refresh();
};
new ResizeObserver(fitConsole).observe(screen);
new ResizeObserver(() => canvas.classList.toggle("shrunk", canvas.clientWidth < canvas.width)).observe(canvas);
