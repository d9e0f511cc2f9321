// The page, end to end: a real browser in front of a real `zife view`.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, Viewer } from "./viewer.js";

/** @import {BrowserContextOptions, Page} from "playwright-core" */

const browser = await launch();
after(() => browser.close());

/**
 * @param {string} name
 * @param {string} args
 * @param {(viewer: Viewer, page: Page) => Promise<void>} use
 * @param {BrowserContextOptions} [options]
 */
function viewing(name, args, use, options) {
  test(name, async () => {
    const viewer = await Viewer.open(browser, args.split(" "), options);
    await use(viewer, viewer.page).finally(() => viewer.close());
  });
}

viewing("steps, runs, jumps, resets and identifies", "r-pentomino", async (viewer, page) => {
  await page.click("#identify");
  await viewer.shows("identity p", /settles at generation 1103 with 116 cells/);
  await page.click("#step");
  await viewer.shows("population", "6");
  await page.keyboard.press("Space");
  await viewer.shows("generation", /\d\d/);
  await page.keyboard.press("Space");
  await viewer.shows("toggle-label", "Run");
  await viewer.enter("target", "1,103");
  await viewer.shows("generation", "1,103");
  await viewer.shows("population", "116");
  await viewer.enter("target", "2");
  await viewer.shows("population", "7");
  await page.click("#reset");
  await viewer.shows("generation", "0");
});

viewing(
  "doubles its steps, and fits any distance",
  "gosper-gun --engine hashlife",
  async (viewer, page) => {
    await page.press("#speed", "End");
    await viewer.shows("pace", "doubling");
    await page.click("#toggle");
    await viewer.shows("generation", /2\^\d+/);
    await page.keyboard.press("f");
    await viewer.shows("zoom", /1\/2\^\d+/);
    await page.keyboard.press("d");
    await page.click("#overlay");
    await viewer.shows("error", /zoom in to draw/);
  },
);

viewing("draws, erases, undoes, pans and zooms", "block", async (viewer, page) => {
  const { left, top, x, y } = await viewer.board();
  /** @param {number[]} from @param {number[]} to */
  const drag = async (from, to) => {
    await page.mouse.move(left + x + from[0], top + y + from[1]);
    await page.mouse.down();
    await page.mouse.move(left + x + to[0], top + y + to[1]);
    await page.mouse.up();
  };
  await page.click("#in");
  await page.keyboard.press("+");
  await viewer.shows("zoom", "32");
  await page.click("#draw");
  await drag([-80, 110], [80, 110]);
  await viewer.shows("population", "10");
  await viewer.isAliveAt(x + 10, y + 110);
  await page.keyboard.press("e");
  await drag([10, 110], [10, 10]);
  await viewer.shows("population", "8");
  await page.keyboard.press("Control+z");
  await page.click("#undo");
  await viewer.shows("population", "4");
  await page.click("#redo");
  await viewer.shows("population", "10");

  await page.keyboard.press("m");
  await drag([10, 10], [210, 10]);
  await viewer.isAliveAt(x + 10, y + 10, false);
  for (const size of ["24", "16", "12"]) {
    await page.mouse.wheel(0, 100);
    await viewer.shows("zoom", size);
  }
  await viewer.isAliveAt(x + 210, y + 10);
  await viewer.isAliveAt(x + 225, y + 10, false);
});

viewing("pastes, opens, copies and saves, and names stay text", "block", async (viewer, page) => {
  const markup = "<img src=x onerror=alert(1)>";
  await viewer.paste(`#N ${markup}\n#C <b>bold</b>\nx = 3, y = 1, rule = B36/S23\n3o!`);
  await viewer.shows("name", markup);
  await viewer.shows("comments", "<b>bold</b>");
  assert.equal(await page.inputValue("#rule"), "B36/S23");
  await page.click("#copy");
  await viewer.shows("copy", "Copied");
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /B36\/S23\n3o!/);

  await page.setInputFiles("#file", {
    name: "my board.txt",
    mimeType: "",
    buffer: Buffer.from("1 1\n1 0"),
  });
  await viewer.shows("name", "my board.txt");
  assert.equal(String(await viewer.save("csv")), "1,1\n1,0\n");
  assert.equal(String((await viewer.save("png")).subarray(1, 4)), "PNG");

  const dataTransfer = await page.evaluateHandle(() => {
    const data = new DataTransfer();
    data.items.add(new File(["x = 7, y = 1\n7o!"], "line.rle"));
    return data;
  });
  await page.dispatchEvent("#overlay", "drop", { dataTransfer });
  await viewer.shows("population", "7");
  await page.selectOption("#patterns", "pulsar");
  await viewer.shows("population", "48");
  await page.selectOption("#soups", "64");
  await viewer.shows("population", /^[12],\d\d\d$/);
});

viewing("an error is shown, and changes nothing", "glider", async (viewer, page) => {
  await viewer.paste("x = 3, y = 1\n2o?o!");
  await viewer.shows("error", /pasted:2:3: unexpected '\?'/);
  await viewer.enter("grid", "torus:2x2");
  await viewer.shows("error", /outside the grid/);
  await viewer.enter("target", "soon");
  await viewer.shows("error", /whole number/);
  await viewer.enter("rule", "B9");
  await viewer.shows("error", /9/);
  assert.match(String(await viewer.save("rle")), /B3\/S23\nbo\$2bo\$3o!/);
  assert(await page.isDisabled("#undo"));
  viewer.stop();
  await viewer.shows("error", /zife does not answer/);
});

viewing("a zig-zag goes a cell at a time", "blinker --grid box:3x3", async (viewer, page) => {
  await viewer.enter("order", "zigzag");
  await page.click("#by-cell");
  await viewer.shows("turn", "1 of 9");
  await page.keyboard.press("n");
  await page.keyboard.press("n");
  // The blinker's left end has one neighbour, and dies before anything can be born.
  await viewer.shows("turn", "3 of 9");
  assert.equal(String(await viewer.save("csv")), "0,0,0\n0,1,1\n0,0,0\n");
  await viewer.shows("generation", "0");
  for (let turn = 3; turn <= 9; turn++) await page.keyboard.press("n");
  await viewer.shows("generation", "1");
  await viewer.shows("population", "0");
});

viewing(
  "a slow step leaves the controls free",
  "soup:256x256 --grid torus --order alpha=0.5",
  async (viewer, page) => {
    await viewer.enter("target", "10^15");
    await viewer.shows("reached", /\d/);
    await page.click("#out");
    await viewer.shows("zoom", "1");
    await page.click("#cancel");
    await page.locator("#working").waitFor({ state: "hidden" });
    await page.click("#reset");
    await viewer.shows("generation", "0");
  },
);

viewing(
  "a phone can draw and pinch",
  "block",
  async (viewer, page) => {
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    await page.tap("#draw");
    await page.tap("#overlay", { position: { x: 20, y: 20 } });
    await viewer.shows("population", "5");
    const screen = await page.context().newCDPSession(page);
    /** @param {"touchStart" | "touchMove"} type @param {number[]} columns */
    const touch = (type, ...columns) =>
      screen.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: columns.map((x, id) => ({ x, y: 200, id })),
      });
    await touch("touchStart", 80, 280);
    await touch("touchMove", 80, 200);
    await viewer.shows("zoom", "12");
    await viewer.shows("population", "5");
  },
  { viewport: { width: 360, height: 740 }, hasTouch: true },
);
