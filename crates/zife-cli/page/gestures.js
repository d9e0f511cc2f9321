// Mouse, wheel and touch on the board, as commands.

import { send } from "./server.js";

/** The wheel's travel, in pixels, for one stop of zoom. */
const WHEEL_STOP = 50;
/** How much two fingers spread for one stop. */
const PINCH_STOP = 1.4;

/** Listens on the board, whose `data-tool` is move, draw or erase. @param {HTMLElement} board */
export function listen(board) {
  /** @type {Map<number, {x: number, y: number}>} */
  const pointers = new Map();
  let isDrawing = false;
  let spread = 0;
  let wheel = 0;

  /** @param {MouseEvent} event */
  const placeOf = (event) => ({ x: Math.floor(event.offsetX), y: Math.floor(event.offsetY) });
  const centre = () => {
    const places = [...pointers.values()];
    /** @param {"x" | "y"} axis */
    const mean = (axis) =>
      Math.round(places.reduce((sum, at) => sum + at[axis], 0) / places.length);
    return { x: mean("x"), y: mean("y") };
  };
  const distance = () => {
    const [one, other] = pointers.values();
    return other ? Math.hypot(one.x - other.x, one.y - other.y) : 0;
  };

  board.onpointerdown = (event) => {
    board.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, placeOf(event));
    spread = distance();
    // The first finger of a pinch was not meant to draw.
    if (isDrawing) send({ do: "undo" });
    isDrawing = pointers.size === 1 && event.button === 0 && board.dataset.tool !== "move";
    if (isDrawing) send({ do: "press", ...placeOf(event), erase: board.dataset.tool === "erase" });
  };

  board.onpointermove = (event) => {
    if (!pointers.has(event.pointerId)) return;
    const from = centre();
    pointers.set(event.pointerId, placeOf(event));
    const to = centre();
    send(isDrawing ? { do: "drag", ...to } : { do: "pan", x: from.x - to.x, y: from.y - to.y });
    const stops = spread && Math.trunc(Math.log((distance() || 1) / spread) / Math.log(PINCH_STOP));
    if (stops) {
      send({ do: "zoom", stops, ...to });
      spread = distance();
    }
  };

  board.onpointerup = board.onpointercancel = (event) => {
    pointers.delete(event.pointerId);
    spread = distance();
    isDrawing = false;
  };

  board.oncontextmenu = (event) => event.preventDefault();

  /** @param {WheelEvent} event */
  const turn = (event) => {
    event.preventDefault();
    // A pinch on a touchpad comes as small turns with Ctrl.
    wheel += event.deltaY * (event.deltaMode ? WHEEL_STOP : event.ctrlKey ? 4 : 1);
    if (Math.abs(wheel) >= WHEEL_STOP) {
      send({ do: "zoom", stops: -Math.sign(wheel), ...placeOf(event) });
      wheel = 0;
    }
  };
  board.addEventListener("wheel", turn, { passive: false });
}
