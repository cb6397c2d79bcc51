// All talk with the server: commands go up in order, and frames come down one at a time.

/** @import {Command, Frame, Place} from "./types.js" */

/** What this tab wants to see. Call refresh after changing it. */
export const view = {
  form: "",
  where: "",
  size: 0,
  place: /** @type {Place | null} */ (null),
  panel: "line",
  display: false,
};

/** While the program runs, its counts and registers are fetched this often, in milliseconds, and its screen at every frame. */
const machineInterval = 200;

const have = { since: 0, build: 0, console: 0, picture: 0 };
let pending = new AbortController();

/** Gets a frame for a changed view, although the machine has not moved. */
export function refresh() {
  have.since = 0;
  pending.abort();
}

/**
 * Shows frames until the server has gone.
 * @param {(frame: Frame, runs: Uint32Array) => void} show
 */
export async function follow(show) {
  let machineAt = 0;
  for (;;) {
    const painted = new Promise(requestAnimationFrame); // which a hidden tab never is, so it asks for nothing more
    pending = new AbortController();
    const { signal } = pending;
    const machine = have.since === 0 || performance.now() - machineAt > machineInterval;
    const body = JSON.stringify({ ...have, ...view, machine });
    let data;
    try {
      const response = await fetch("frame", { method: "POST", body, signal });
      if (!response.ok) return;
      data = await response.arrayBuffer();
    } catch {
      if (signal.aborted) continue;
      return;
    }
    if (signal.aborted) continue;
    const length = new DataView(data).getUint32(0);
    /** @type {Frame} */
    const frame = JSON.parse(new TextDecoder().decode(new Uint8Array(data, 4, length)));
    have.since = frame.version;
    have.build = frame.program?.build ?? have.build;
    have.console = frame.console.tag;
    have.picture = frame.picture?.tag ?? 0;
    if (frame.machine) machineAt = performance.now();
    show(frame, new Uint32Array(data.slice(4 + length)));
    await painted;
  }
}

/** @type {Command[]} */
const queue = [];
let sending = false;

/** @type {(text: string) => void} */
let tell = () => {};

/** @param {(text: string) => void} listener is told why a command was refused, or "" once one is carried out */
export function onAnswer(listener) {
  tell = listener;
}

/** @param {Command} command */
async function post(command) {
  try {
    const response = await fetch("command", { method: "POST", body: JSON.stringify(command) });
    tell(await response.text());
  } catch {
    queue.length = 0; // follow reports that the server has gone
  }
}

/** @param {Command} command */
export async function send(command) {
  const mostHeld = 2; // steps, from a key that is held down
  const last = queue.at(-1);
  if (command.name === "pause") {
    queue.length = 0;
    await post(command);
    return;
  }
  if (last?.name === "input" && command.name === "input") {
    last.text = (last.text ?? "") + (command.text ?? "");
    last.events = [...(last.events ?? []), ...(command.events ?? [])];
    last.end ||= command.end;
  } else if (last?.name === "seek" && command.name === "seek") {
    last.cycle = command.cycle;
  } else if (
    Object.keys(command).length > 1 ||
    queue.filter((other) => other.name === command.name).length <= mostHeld
  ) {
    queue.push(command);
  }
  if (sending) return;
  sending = true;
  for (let next = queue.shift(); next; next = queue.shift()) await post(next);
  sending = false;
}
