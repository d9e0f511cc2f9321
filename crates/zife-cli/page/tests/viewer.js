// A running `zife view` with its page open in Chromium, and the things that a user does to it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

/** @import {Browser, BrowserContextOptions, Page} from "playwright-core" */

/** The two programs, which `./test` finds. */
const { ZIFE = "zife", CHROMIUM } = process.env;

export function launch() {
  return chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
}

export class Viewer {
  /** @param {Page} page @param {() => void} stop */
  constructor(page, stop) {
    this.page = page;
    this.stop = stop;
    /** Script errors, and requests to anywhere else. @type {string[]} */
    this.faults = [];
  }

  /** @param {Browser} browser @param {string[]} args @param {BrowserContextOptions} [options] */
  static async open(browser, args, options) {
    const zife = spawn(ZIFE, ["view", "--no-open", ...args], {
      stdio: ["ignore", "pipe", "ignore"],
    });
    process.on("exit", () => zife.kill());
    const [url] = await once(createInterface(zife.stdout), "line");
    const permissions = ["clipboard-read", "clipboard-write"];
    const page = await browser.newPage({
      viewport: { width: 1100, height: 760 },
      permissions,
      ...options,
    });
    const viewer = new Viewer(page, () => zife.kill());
    page.on("pageerror", (error) => viewer.faults.push(String(error)));
    page.on(
      "request",
      (request) => request.url().startsWith(url) || viewer.faults.push(request.url()),
    );
    await page.goto(url);
    await viewer.shows("generation", /\d/);
    return viewer;
  }

  async close() {
    await this.page.close();
    this.stop();
    assert.deepEqual(this.faults, []);
  }

  /** Waits until an element shows a text. @param {string} id @param {string | RegExp} text */
  async shows(id, text) {
    const element = this.page.locator(`#${id}`);
    const match = element.and(this.page.getByText(text, { exact: true }));
    await match.waitFor().catch(async () => assert.equal(await element.textContent(), text));
  }

  /** Types into a field, and presses Enter. @param {string} id @param {string} text */
  async enter(id, text) {
    await this.page.fill(`#${id}`, text);
    await this.page.press(`#${id}`, "Enter");
  }

  /** @param {string} text */
  async paste(text) {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.page.keyboard.press("ControlOrMeta+v");
  }

  /** @param {string} format */
  async save(format) {
    const download = this.page.waitForEvent("download");
    await this.page.selectOption("#save", format);
    return Buffer.concat(await (await (await download).createReadStream()).toArray());
  }

  /** Waits until a pixel of the light board is in a live cell, or is not. @param {number} x @param {number} y */
  isAliveAt(x, y, alive = true) {
    const isDark = (/** @type {{x: number, y: number, alive: boolean}} */ { x, y, alive }) => {
      const board = /** @type {HTMLCanvasElement} */ (document.getElementById("board"));
      return Number(board.getContext("2d")?.getImageData(x, y, 1, 1).data[0]) < 100 === alive;
    };
    return this.page.waitForFunction(isDark, { x, y, alive });
  }

  /** The board's place in the window, and its middle pixel. */
  async board() {
    const box = await this.page.locator("#overlay").boundingBox();
    assert(box);
    return { left: box.x, top: box.y, x: box.width >> 1, y: box.height >> 1 };
  }
}
