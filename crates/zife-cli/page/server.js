// The talk with zife: commands go out, and frames come back. src/view/frame.rs is the other end.

/** @typedef {[number, number]} Point */
/** @typedef {{do: string} & Record<string, unknown>} Command */
/** @typedef {{turn: string, side: number, behind: Point[], ahead: Point[]}} Round */
/** @typedef {{width: number, height: number, theme: string}} Wish */

/**
 * @typedef {object} Frame
 * @property {string | null} name
 * @property {string} comments
 * @property {string} generation
 * @property {string} population
 * @property {Point} point The generation and population, as numbers.
 * @property {string} rule
 * @property {string} grid
 * @property {string} order
 * @property {string} engine
 * @property {string} zoom
 * @property {number} speed
 * @property {number} topSpeed
 * @property {string} pace
 * @property {boolean} isRunning
 * @property {boolean} isStepping
 * @property {string | null} slowStep
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 * @property {boolean} hasTurns
 * @property {boolean} byCell
 * @property {Round | null} round
 * @property {string} picture It changes whenever the pixels do.
 * @property {number[][] | null} palette It comes with new pixels.
 * @property {string | null} error
 */

/** An idle page still looks now and then, since another tab or a pipe may have made a change. */
const IDLE_MILLISECONDS = 1000;

/** @type {Command[]} */
const queue = [];
let wake = () => {};
let isWanted = false;

/** Sends some commands, or none, with the next request for a frame. @param {Command[]} commands */
export function send(...commands) {
  queue.push(...commands);
  isWanted = true;
  wake();
}

/** @param {string} path @param {BodyInit} [body] @param {AbortSignal} [signal] */
export async function post(path, body, signal) {
  const response = await fetch(path, { method: "POST", body, signal }).catch((error) => {
    throw signal?.aborted ? error : new Error("zife does not answer; has it been stopped?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * Fetches frames for ever, one at a time, so that commands keep their order.
 * @param {() => Wish} wish
 * @param {(frame: Frame, pixels: Uint8Array, wish: Wish) => void} show
 * @param {(error: unknown) => void} complain
 */
export async function watch(wish, show, complain) {
  let has = "";
  for (;;) {
    const paced = new Promise(requestAnimationFrame);
    isWanted = false;
    try {
      const wished = wish();
      const request = JSON.stringify({ ...wished, has, commands: queue.splice(0) });
      const bytes = new Uint8Array(await (await post("frame", request)).arrayBuffer());
      const end = bytes.indexOf("\n".charCodeAt(0));
      /** @type {Frame} */
      const frame = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
      // Painting waits its turn, so that zife can draw the next frame meanwhile.
      requestAnimationFrame(() => show(frame, bytes.subarray(end + 1), wished));
      has = frame.picture;
      isWanted ||= frame.isRunning || frame.isStepping;
    } catch (error) {
      complain(error);
    }
    if (!isWanted) {
      await new Promise((resolve) => {
        wake = () => resolve(null);
        setTimeout(wake, IDLE_MILLISECONDS);
      });
    }
    await paced;
  }
}
