// The controls: each sends a command, and shows what the frame says. Text is only ever set as text.

import { listen } from "./gestures.js";
import { paintCells, paintGraph, paintRound } from "./paint.js";
import { post, send, watch } from "./server.js";

/** @import {Command, Frame, Wish} from "./server.js" */

const TOOLS = ["move", "draw", "erase"];
const MODEL = /** @type {const} */ (["rule", "grid", "order"]);
const TEXTS = /** @type {const} */ ([
  "generation",
  "population",
  "comments",
  "engine",
  "pace",
  "zoom",
]);
/** Pixels for an arrow key. */
const PAN = 60;

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const field = (id) => /** @type {HTMLInputElement} */ (element(id));
/** @param {string} id */
const canvas = (id) => /** @type {HTMLCanvasElement} */ (element(id));

const board = canvas("overlay");
const colours = document.documentElement.classList;
/** @type {AbortController | undefined} */
let identifying;

/** An unchanged text is left alone, so that it can be selected. @param {string} id @param {string} text */
function write(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/** @param {Frame} frame @param {Uint8Array} pixels @param {Wish} wish */
function show(frame, pixels, wish) {
  if (frame.palette) {
    paintCells(canvas("board"), pixels, wish.width, frame.palette);
    paintGraph(canvas("graph"), frame.point);
  }
  paintRound(board, frame.round);
  for (const id of TEXTS) write(id, frame[id]);
  for (const id of MODEL) {
    field(id).placeholder = frame[id];
    if (document.activeElement !== field(id)) field(id).value = frame[id];
  }
  write("name", frame.name ?? "Untitled");
  write("toggle-label", frame.isRunning ? "Pause" : "Run");
  write("reached", frame.slowStep ?? "");
  write("turn", frame.round?.turn ?? "");
  const icon = `icons.svg#${frame.isRunning ? "pause" : "run"}`;
  if (element("toggle-icon").getAttribute("href") !== icon)
    element("toggle-icon").setAttribute("href", icon);
  field("speed").max = String(frame.topSpeed);
  if (!field("speed").matches(":active")) field("speed").valueAsNumber = frame.speed;
  field("by-cell").checked = frame.byCell;
  field("undo").disabled = !frame.canUndo;
  field("redo").disabled = !frame.canRedo;
  element("turns").hidden = !frame.hasTurns;
  element("working").hidden = frame.slowStep === null;
  if (frame.error) complain(frame.error);
}

/** @param {unknown} error */
function complain(error) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  const text = error instanceof Error ? error.message : String(error);
  write("error", text);
  element("problem").hidden = false;
}

function dismiss() {
  element("problem").hidden = true;
}

/** @param {Command[]} commands */
function obey(...commands) {
  dismiss();
  send(...commands);
}

/** As `obey`, for commands after which it is another pattern. @param {Command[]} commands */
function change(...commands) {
  identifying?.abort();
  write("identity", "");
  obey(...commands);
}

/** @param {string} name @param {Blob | string} content */
async function open(name, content) {
  await post(`open/${encodeURIComponent(name)}`, content);
  change();
}

/** @param {string} format */
async function save(format) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await (await post(`save/${format}`)).blob());
  link.download = `${element("name").textContent?.replace(/\.\w+(\.gz)?$/, "")}.${format}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function copy() {
  // Safari allows the write only if it starts at once, so it is given a promise.
  const text = post("save/rle").then(
    async (rle) => new Blob([await rle.text()], { type: "text/plain" }),
  );
  await Promise.all([text, navigator.clipboard.write([new ClipboardItem({ "text/plain": text })])]);
  write("copy", "Copied");
  setTimeout(() => write("copy", "Copy"), 1200);
}

async function identify() {
  if (identifying) return identifying.abort();
  identifying = new AbortController();
  write("identify", "Identifying… (cancel)");
  try {
    /** @type {string[]} */
    const lines = await (await post("identify", "", identifying.signal)).json();
    const paragraphs = lines.map((textContent) =>
      Object.assign(document.createElement("p"), { textContent }),
    );
    element("identity").replaceChildren(...paragraphs);
  } finally {
    identifying = undefined;
    write("identify", "Identify");
  }
}

/** @param {string} tool */
function choose(tool) {
  board.dataset.tool = tool;
  for (const id of TOOLS) element(id).ariaPressed = String(id === tool);
}

/** @param {number} stops */
function zoom(stops) {
  obey({ do: "zoom", stops, x: board.clientWidth >> 1, y: board.clientHeight >> 1 });
}

/** A list that acts when an item is picked, and then shows its title again. @param {string} id @param {(value: string) => void} act */
function menu(id, act) {
  element(id).onchange = () => {
    act(field(id).value);
    field(id).value = "";
    board.focus({ preventScroll: true });
  };
}

/** What each button does, by id. @type {Record<string, () => unknown>} */
const BUTTONS = {
  toggle: () => obey({ do: "toggle" }),
  step: () => obey({ do: "step" }),
  reset: () => obey({ do: "reset" }),
  cancel: () => obey({ do: "pause" }),
  fit: () => obey({ do: "fit" }),
  in: () => zoom(1),
  out: () => zoom(-1),
  undo: () => change({ do: "undo" }),
  redo: () => change({ do: "redo" }),
  clear: () => change({ do: "clear" }),
  open: () => element("file").click(),
  theme: () => {
    colours.toggle("dark");
    send();
  },
  ...Object.fromEntries(TOOLS.map((tool) => [tool, () => choose(tool)])),
  copy,
  identify,
  dismiss,
};

/** @type {Record<string, () => unknown>} */
const KEYS = {
  " ": BUTTONS.toggle,
  n: BUTTONS.step,
  r: BUTTONS.reset,
  f: BUTTONS.fit,
  m: BUTTONS.move,
  d: BUTTONS.draw,
  e: BUTTONS.erase,
  i: identify,
  "+": BUTTONS.in,
  "=": BUTTONS.in,
  "-": BUTTONS.out,
  "[": () => obey({ do: "faster", by: -1 }),
  "]": () => obey({ do: "faster", by: 1 }),
  escape: BUTTONS.cancel,
  arrowleft: () => obey({ do: "pan", x: -PAN, y: 0 }),
  arrowright: () => obey({ do: "pan", x: PAN, y: 0 }),
  arrowup: () => obey({ do: "pan", x: 0, y: -PAN }),
  arrowdown: () => obey({ do: "pan", x: 0, y: PAN }),
  "ctrl z": BUTTONS.undo,
  "ctrl shift z": BUTTONS.redo,
  "ctrl y": BUTTONS.redo,
  "ctrl c": copy,
};

/** Whether the keys belong to a text field, a list or a slider. */
const isTyping = () => document.activeElement?.matches("input, select");

for (const [id, act] of Object.entries(BUTTONS)) {
  element(id).onclick = (event) => {
    // After a click with the mouse, Space should run and not press the button again.
    if (event.detail) board.focus({ preventScroll: true });
    act();
  };
}

document.onkeydown = (event) => {
  const held = event.ctrlKey || event.metaKey ? `ctrl ${event.shiftKey ? "shift " : ""}` : "";
  const key = (event.getModifierState("AltGraph") ? "" : held) + event.key.toLowerCase();
  const pressesButton = key === " " && event.target instanceof HTMLButtonElement;
  const copiesText = key === "ctrl c" && String(getSelection());
  const goesBack = event.altKey && key.startsWith("arrow");
  if (!Object.hasOwn(KEYS, key) || isTyping() || pressesButton || copiesText || goesBack) return;
  event.preventDefault();
  KEYS[key]();
};

for (const id of MODEL) {
  // A browser suggests only what matches the text, so a click empties it. A second brings it back to edit.
  field(id).onpointerdown = () => {
    field(id).value =
      document.activeElement === field(id) ? field(id).value || field(id).placeholder : "";
  };
  field(id).onblur = () => send();
  field(id).onchange = () => {
    if (field(id).value) change({ do: id, text: field(id).value });
    board.focus({ preventScroll: true });
  };
}

element("go").onsubmit = (event) => {
  event.preventDefault();
  obey({ do: "go-to", text: field("target").value });
  board.focus({ preventScroll: true });
};
element("speed").oninput = () => obey({ do: "speed", index: field("speed").valueAsNumber });
element("speed").onpointerup = () => board.focus({ preventScroll: true });
element("by-cell").onchange = () => {
  obey({ do: "by-cell", on: field("by-cell").checked });
  board.focus({ preventScroll: true });
};
element("file").onchange = () => {
  for (const file of field("file").files ?? []) open(file.name, file);
  field("file").value = "";
};
menu("patterns", (text) => change({ do: "pattern", text }));
menu("soups", (side) => change({ do: "soup", side: Number(side) || null }));
menu("save", save);

document.ondragover = (event) => event.preventDefault();
document.ondrop = document.onpaste = (/** @type {DragEvent | ClipboardEvent} */ event) => {
  const data = "clipboardData" in event ? event.clipboardData : event.dataTransfer;
  if (!data || (event.type === "paste" && isTyping())) return;
  event.preventDefault();
  open(data.files[0]?.name ?? "pasted", data.files[0] ?? data.getData("text"));
};

window.onunhandledrejection = (event) => {
  event.preventDefault();
  complain(event.reason);
};
colours.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches);
new ResizeObserver(() => send()).observe(board);
listen(board);
watch(
  () => ({
    width: Math.max(board.clientWidth, 1),
    height: Math.max(board.clientHeight, 1),
    theme: colours.contains("dark") ? "dark" : "light",
  }),
  show,
  complain,
);

/** @type {[string, string][]} */
const patterns = await (await post("patterns")).json();
element("patterns").append(
  ...patterns.map(([name, about]) => new Option(`${name}: ${about}`, name)),
);
