// The toolbar, the timeline and the keys, and the handing of each frame to the other parts.

/** @import {Frame, Program} from "./types.js" */

import { showCase } from "./case.js";
import { offerPanels, showCosts } from "./costs.js";
import { byId, grouped, redraw, setText } from "./dom.js";
import { offerDisplay, screen, showScreen } from "./screen.js";
import { follow, onAnswer, send } from "./server.js";
import { chosenPlace, isSlow, setProgram, showSource, toggleBreakpoint } from "./source.js";
import { findWriter, showValues } from "./values.js";

const timeline = byId("timeline", HTMLInputElement);
const speed = byId("speed", HTMLSelectElement);
const byInstruction = byId("by-instruction", HTMLInputElement);
const buttons = /** @type {NodeListOf<HTMLButtonElement>} */ (
  document.querySelectorAll("[data-command], #play, #run-to")
);

/** @type {Frame | undefined} */
let frame;
let refusal = "";
let dragging = false;
let slowTimer = 0;
let shownKey = "";

/** @param {Program} program */
function showProgram(program) {
  document.title = `${program.files?.[0]?.name ?? ""} · ${program.title} · perf debug`;
  /** @type {[number, string][]} */
  const speeds = [
    [0, "automatic"],
    [-1, "full speed"],
  ];
  for (const factor of program.hertz ? [100, 10, 3, 1, 0.3, 0.1, 0.01] : []) {
    speeds.push([factor * program.hertz, factor === 1 ? "1× (the usual pace)" : `${factor}×`]);
  }
  for (const cycles of [1000, 100, 10, 2]) speeds.push([cycles, `${grouped(cycles)} cycles a second`]);
  redraw(speed, speeds, () => speeds.map(([value, name]) => new Option(name, String(value))));
  setProgram(program);
  showCase(program.case);
  offerPanels(program);
  offerDisplay(program);
}

/**
 * @param {Frame} next
 * @param {Uint32Array} runs
 */
function show(next, runs) {
  const last = frame;
  const moved = next.stops !== last?.stops && next.state !== "running";
  frame = next;
  clearTimeout(slowTimer);
  slowTimer = 0;
  if (next.program) showProgram(next.program);
  // A game's frames are spent on its screen. The rest follows when its counts do.
  const key = JSON.stringify([next.state, next.status, next.notice, next.speed, next.breakpoints]);
  if (next.machine || next.program || key !== shownKey || isSlow(next)) {
    shownKey = key;
    showControls(next);
    showSource(next, moved);
  }
  showValues(next, moved);
  showCosts(next);
  showScreen(next, runs);
  moveFocus(next, last);
}

/** @param {Frame} frame */
function showControls(frame) {
  document.body.dataset.state = frame.state;
  setText(byId("play"), frame.moving ? "❚❚ Pause" : "▶ Continue");
  for (const button of buttons) button.disabled = frame.state === "broken";
  timeline.max = String(frame.frontier);
  if (!dragging) timeline.value = String(frame.cycle);
  setText(byId("clock"), `cycle ${grouped(frame.cycle)} of ${grouped(frame.frontier)}`);
  if (document.activeElement !== speed) speed.value = String(frame.speed);
  byInstruction.checked = frame.byInstruction;
  setText(byId("status"), frame.status.text);
  setText(byId("notice"), refusal || frame.notice);
  byId("report").dataset.tone = frame.status.tone;
}

/** Whether this tab started the present motion, and has yet to hand the keys to the program. */
let mayFocus = false;

/**
 * Gives the keys to a program that wants them, and takes them back when it stops.
 * @param {Frame} next
 * @param {Frame | undefined} last
 */
function moveFocus(next, last) {
  if (mayFocus && next.moving && (next.state === "waiting" || next.animated)) {
    mayFocus = false;
    screen.focus();
  } else if (last?.moving && !next.moving && document.activeElement === screen) {
    byId("source").focus();
    // A player's fingers are still on the keys, and S must not step what has just stopped.
    if (next.animated) deafUntil = performance.now() + 700;
  }
}

let deafUntil = 0;

/** @param {string} name */
function command(name) {
  mayFocus = true;
  send(name === "run-to" ? { name, place: chosenPlace() } : { name });
}

/** A search backwards sends no frames, so a command that has brought none is taken to be one. */
function expectFrame() {
  slowTimer ||= setTimeout(() => {
    setText(byId("status"), "Searching the past. Press Pause to give up.");
    setText(byId("play"), "❚❚ Pause");
    if (frame) frame.moving = true;
  }, 600);
}

const playOrPause = () => command(frame?.moving ? "pause" : "continue");

/** @param {string} name */
function move(name) {
  if (name.endsWith("-back") && frame?.state !== "broken") expectFrame();
  command(name);
}

for (const button of buttons) button.onclick = () => move(button.dataset.command ?? button.id);
byId("play").onclick = playOrPause;
speed.onchange = () => send({ name: "speed", speed: Number(speed.value) });
byInstruction.onchange = () => send({ name: "by-instruction", on: byInstruction.checked });
timeline.oninput = () => send({ name: "seek", cycle: Math.round(timeline.valueAsNumber) });
timeline.onpointerdown = () => {
  dragging = true;
};
addEventListener("pointerup", () => {
  dragging = false;
});
onAnswer((text) => {
  refusal = text && `${text[0].toUpperCase()}${text.slice(1)}.`;
  setText(byId("notice"), refusal || (frame?.notice ?? ""));
});

/** @type {Record<string, string>} */
const stepKeys = { s: "in", n: "over", F10: "over", u: "out" };

/** @type {Record<string, () => void>} */
const otherKeys = {
  b: toggleBreakpoint,
  F9: toggleBreakpoint,
  r: () => command("run-to"),
  w: findWriter,
  "?": () => byId("manual", HTMLDialogElement).showModal(),
};

document.addEventListener("keydown", (event) => {
  const isLetter = event.key.length === 1;
  const key = isLetter ? event.key.toLowerCase() : event.key;
  const isTyping = event.target instanceof Element && event.target.closest("input[size], select, dialog") !== null;
  if (frame?.state === "broken" && key !== "b" && key !== "?") return;
  if (event.ctrlKey || event.metaKey || event.altKey || (isLetter && (isTyping || performance.now() < deafUntil)))
    return;
  if (key === "c" || key === "F8") {
    if (event.shiftKey) move("continue-back");
    else if (!event.repeat) playOrPause();
  } else if (key in stepKeys) {
    move(event.shiftKey ? `${stepKeys[key]}-back` : stepKeys[key]);
  } else if (key in otherKeys) {
    otherKeys[key]();
  } else {
    return;
  }
  event.preventDefault();
});

const root = document.documentElement;

/** @param {number} pixels */
function enlargeText(pixels) {
  const size = Number.parseFloat(getComputedStyle(root).fontSize) + pixels;
  root.style.fontSize = `${Math.min(Math.max(size, 10), 32)}px`;
}

byId("smaller").onclick = () => enlargeText(-2);
byId("larger").onclick = () => enlargeText(2);
byId("help").onclick = otherKeys["?"];
byId("theme").onclick = () => {
  const isDark = root.style.colorScheme
    ? root.style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.style.colorScheme = isDark ? "light" : "dark";
};

await follow(show);
clearTimeout(slowTimer);
setText(byId("status"), "The debugger has ended. Start perf debug again, and use the new address.");
setText(byId("notice"), "");
byId("report").dataset.tone = "bad";
for (const button of buttons) button.disabled = true;
