// The three canvases: the cells, a round's path over them, and the population graph.

/** @import {Point, Round} from "./server.js" */

const GRAPH_POINTS = 1000;
const PATH_COLOUR = "#f59e0b";

/** @type {ImageData | undefined} */
let image;
/** @type {Point[]} */
const history = [];

/** @param {HTMLCanvasElement} canvas */
function contextOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/** A cleared context with every pixel of the screen, measured in CSS pixels. @param {HTMLCanvasElement} canvas */
function sharpContext(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = contextOf(canvas);
  context.scale(devicePixelRatio, devicePixelRatio);
  context.lineJoin = "round";
  return context;
}

/** @param {HTMLCanvasElement} canvas @param {Uint8Array} pixels @param {number} width @param {number[][]} palette */
export function paintCells(canvas, pixels, width, palette) {
  const height = pixels.length / width;
  if (image?.width !== width || image.height !== height) {
    image = new ImageData(width, height);
    Object.assign(canvas, { width, height });
  }
  const colours = new Uint32Array(new Uint8Array(palette.flatMap((rgb) => [...rgb, 255])).buffer);
  const target = new Uint32Array(image.data.buffer);
  for (let i = 0; i < pixels.length; i++) target[i] = colours[pixels[i]];
  contextOf(canvas).putImageData(image, 0, 0);
}

/** The path so far, the path to come, and the cell whose turn is next. @param {HTMLCanvasElement} canvas @param {Round | null} round */
export function paintRound(canvas, round) {
  if (!round) {
    // An empty canvas costs the browser nothing to show.
    if (canvas.width) canvas.width = 0;
    return;
  }
  const { side, behind, ahead } = round;
  const context = sharpContext(canvas);
  const middle = (side - 1) / 2;
  /** @param {Point[]} places @param {number} opacity @param {number[]} dashes */
  const trace = (places, opacity, dashes) => {
    context.beginPath();
    for (const [x, y] of places) context.lineTo(x + middle, y + middle);
    context.globalAlpha = opacity;
    context.setLineDash(dashes);
    context.stroke();
  };
  context.strokeStyle = PATH_COLOUR;
  trace(ahead, 0.9, [3, 4]);
  context.lineWidth = Math.min(2.5, side / 6);
  trace(behind, 1, []);

  const [x, y] = ahead[0];
  context.fillStyle = `${PATH_COLOUR}28`;
  context.fillRect(x - side, y - side, 3 * side - 1, 3 * side - 1);
  context.lineWidth = 3;
  context.strokeRect(x, y, side - 1, side - 1);
}

/** Adds a point, in place of any from its generation on. @param {HTMLCanvasElement} canvas @param {Point} point */
export function paintGraph(canvas, point) {
  while (history.length && history[history.length - 1][0] >= point[0]) history.pop();
  if (point.every(Number.isFinite)) history.push(point);
  if (history.length > GRAPH_POINTS) history.shift();
  if (!history.length) return;

  const context = sharpContext(canvas);
  const { color, caretColor } = getComputedStyle(canvas);
  const [width, top, bottom] = [canvas.clientWidth, 16, canvas.clientHeight - 16];
  const [first, last] = [history[0][0], history[history.length - 1][0]];
  const most = Math.max(...history.map(([, population]) => population));
  /** @param {number} population */
  const height = (population) => bottom - ((bottom - top) * population) / (most || 1);

  context.moveTo(0, height(history[0][1]));
  for (const [generation, population] of history) {
    context.lineTo(
      width * (last > first ? (generation - first) / (last - first) : 1),
      height(population),
    );
  }
  Object.assign(context, { strokeStyle: color, fillStyle: color, lineWidth: 1.5 });
  context.stroke();
  context.lineTo(width, bottom);
  context.lineTo(0, bottom);
  context.globalAlpha = 0.14;
  context.fill();

  /** @param {number} count */
  const short = (count) => (count < 1e9 ? count.toLocaleString("en") : count.toExponential(2));
  Object.assign(context, { globalAlpha: 1, fillStyle: caretColor, font: "11px system-ui" });
  context.fillText(`peak ${short(most)}`, 0, top - 6);
  context.fillText(short(first), 0, bottom + 13);
  context.textAlign = "right";
  if (last > first) context.fillText(short(last), width, bottom + 13);
}
