// Works the playground as a user does. It finds each control by its name, in the list that the
// playground keeps in `window.controls`.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { deflateSync, inflateSync } from "node:zlib";
import { ROOT, decode } from "./browser.js";

// A link as the manual describes it.
export const linkTo = (effects, scene = "castle") =>
  `#scene=${scene}&look=${deflateSync(JSON.stringify({ version: 1, effects })).toString("base64url")}`;

// Tries until `check` stops throwing, since a frame can take seconds without a GPU.
export async function eventually(check) {
  for (const end = Date.now() + 90_000; ; await sleep(100)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

// With reduced motion the clock stands still, so the picture does too.
export async function openPlayground(newTab, t, link, { prepare, ...options } = {}) {
  const tab = await newTab(t, {
    viewport: { width: 1000, height: 640 },
    reducedMotion: "reduce",
    ...options,
  });
  await tab.page.addInitScript(() => (window.controls = []));
  await prepare?.(tab.page);
  await tab.page.goto(`/${link}`);
  const driver = Object.assign(new Driver(), tab);
  await driver.find("The picture");
  return driver;
}

class Driver {
  frames() {
    return this.page.evaluate(async () => {
      for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame);
    });
  }

  // `name` is the whole name, or a regular expression.
  async all(name) {
    const controls = await this.page.evaluate(() => window.controls);
    return controls.filter((it) => it.role !== "TextRun" && (name.test?.(it.name) ?? it.name === name));
  }

  find(name) {
    return eventually(async () => {
      const found = await this.all(name);
      return found.find((it) => it.role !== "Label") ?? found[0] ?? assert.fail(`there is no ${name}`);
    });
  }

  // Scrolls to it if need be, and clicks at `across` of its width.
  async click(name, across = 0.5) {
    const { height } = this.page.viewportSize();
    const box = await eventually(async () => {
      const { box } = await this.find(name);
      await this.frames();
      assert.deepEqual((await this.find(name)).box, box, `${name} is still moving`);
      const top = (await this.find("Save")).box.y - 1;
      if (box.y >= top && box.y + 15 < height) return box;
      await this.page.mouse.move(5, height - 60);
      await this.page.mouse.wheel(0, box.y - 0.75 * height);
      assert.fail(`${name} is out of sight`);
    });
    await this.page.mouse.move(box.x + across * box.width, box.y + Math.min(box.height / 2, 12));
    await this.frames();
    await this.page.mouse.down();
    await this.page.mouse.up();
    await this.frames();
  }

  async type(name, text) {
    await this.click(name);
    await this.page.keyboard.press("ControlOrMeta+A");
    await this.frames();
    await this.page.keyboard.insertText(text);
    await this.frames();
  }

  async setNumber(name, text) {
    await this.type(`${name} number`, text);
    await this.page.keyboard.press("Enter");
    await this.frames();
  }

  async drop(name, contents) {
    const { box } = await this.find("The picture");
    await this.page.evaluate(
      async ([name, base64, { x, y }]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([await (await fetch(`data:;base64,${base64}`)).blob()], name));
        document
          .elementFromPoint(x + 9, y + 9)
          .dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
      },
      [name, Buffer.from(contents).toString("base64"), box],
    );
  }

  async download(button) {
    const download = this.page.waitForEvent("download");
    await this.click(button);
    return readFileSync(await (await download).path());
  }

  // The effects of the look in the address.
  async effects() {
    const look = new URLSearchParams(await this.page.evaluate(() => location.hash.slice(1))).get("look");
    return JSON.parse(inflateSync(Buffer.from(look, "base64url"))).effects;
  }

  async picture() {
    await this.page.mouse.move(0, 0);
    await this.frames();
    return decode(await this.page.screenshot({ clip: (await this.find("The picture")).box }));
  }

  // The codes at a place in the picture, from 0 to 1 each way.
  async pixel(u, v) {
    const { width, height, at } = await this.picture();
    return at(Math.floor(u * width), Math.floor(v * height));
  }

  async screenshot(name) {
    await this.frames();
    return decode(await this.page.screenshot({ path: `${ROOT}out/playground-${name}.png` }));
  }
}
