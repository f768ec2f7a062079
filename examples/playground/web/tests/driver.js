// Works the playground as a user does. It finds each control by its name, in the list that the
// playground keeps in `window.controls`.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { deflateSync, inflateSync } from "node:zlib";
import { FIREFOX, ROOT, assertNear, decode } from "./browser.js";

// A link as the manual describes it.
export const linkTo = (effects, scene = "castle") =>
  `#scene=${scene}&look=${deflateSync(JSON.stringify({ version: 1, effects })).toString("base64url")}`;

export function effectsOf(address) {
  const look = new URLSearchParams(new URL(address).hash.slice(1)).get("look");
  return JSON.parse(inflateSync(Buffer.from(look, "base64url"))).effects;
}

// WGSL that paints everything in one colour.
export const painter = (color) => `fn effect(uv: vec2f) -> vec4f {\n  return vec4f(${color}, 1.0);\n}`;

// Tries until `check` stops throwing, since a frame can take seconds without a GPU.
export async function eventually(check) {
  for (const end = Date.now() + Number(process.env.PATIENCE ?? 90_000); ; await sleep(100)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

// Without a GPU, most of a test's time goes on pixels, so the page is drawn as if zoomed out to half.
const USUAL_DENSITY = Number(process.env.DENSITY ?? 0.5);
// The options for a test that measures single pixels or exact sizes, or whose screenshot is in the manual.
export const EVERY_PIXEL = { density: 1 };

// Chromium's headless shell copies only with these permissions. Firefox has none to give, so there the click must do.
export const WITH_CLIPBOARD = FIREFOX ? {} : { permissions: ["clipboard-read", "clipboard-write"] };

// With reduced motion the clock stands still, so the picture does too.
export async function openPlayground(newTab, t, link, { prepare, ...options } = {}) {
  const tab = await newTab(t, {
    viewport: { width: 1000, height: 640 },
    density: USUAL_DENSITY,
    reducedMotion: "reduce",
    ...options,
  });
  await tab.page.addInitScript(() => (window.controls = []));
  tab.page.on("dialog", (dialog) => dialog.dismiss());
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
    // Playwright is far slower to pass many objects than one string.
    const controls = JSON.parse(await this.page.evaluate(() => JSON.stringify(window.controls)));
    return controls.filter((it) => it.role !== "TextRun" && (name.test?.(it.name) ?? it.name === name));
  }

  find(name) {
    return eventually(async () => {
      const found = await this.all(name);
      return found.find((it) => it.role !== "Label") ?? found[0] ?? assert.fail(`there is no ${name}`);
    });
  }

  async isAbsent(name) {
    await eventually(async () => assert.deepEqual(await this.all(name), []));
  }

  // Scrolls to it if need be, and gives the point at `across` of its width.
  async reach(name, across = 0.5) {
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
    return [box.x + across * box.width, box.y + Math.min(box.height / 2, 12)];
  }

  async click(name, across) {
    await this.page.mouse.move(...(await this.reach(name, across)));
    await this.frames();
    await this.page.mouse.down();
    await this.page.mouse.up();
    await this.frames();
  }

  // With a frame between the clicks, in which the first can change what lies under the second.
  async clickTwice(name) {
    await this.click(name);
    await this.page.mouse.down();
    await this.page.mouse.up();
    await this.frames();
    // After this long, a click in the same place is a new one.
    await sleep(600);
  }

  // Drags the mouse from `across` of its width through each of `offsets`, and calls `onStep` at each.
  async drag(name, across, offsets, onStep) {
    const [x, y] = await this.reach(name, across);
    await this.page.mouse.move(x, y);
    await this.frames();
    await this.page.mouse.down();
    for (const offset of offsets) {
      await this.page.mouse.move(x + offset, y);
      await this.frames();
      await onStep?.();
    }
    await this.page.mouse.up();
    await this.frames();
  }

  // It gives a function that sends one event of a finger's, and waits for some frames.
  async finger() {
    const session = await this.page.context().newCDPSession(this.page);
    return async (type, ...touchPoints) => {
      await session.send("Input.dispatchTouchEvent", { type, touchPoints });
      await this.frames();
    };
  }

  // A finger that goes through each offset, and rests at the end, so that nothing flies on. With none, it is a tap.
  async trace(name, offsets) {
    const [[x, y], touch] = [await this.reach(name), await this.finger()];
    await touch("touchStart", { x, y });
    for (const [right, down] of offsets) await touch("touchMove", { x: x + right, y: y + down });
    if (offsets.length > 0) await sleep(200);
    await touch("touchEnd");
  }

  // The same in a straight line.
  swipe(name, to) {
    return this.trace(name, to ? [0.03, 0.25, 0.5, 1].map((share) => to.map((it) => share * it)) : []);
  }

  async number(name) {
    const { value, text } = await this.find(`${name} number`);
    return value ?? Number(text);
  }

  async text(name) {
    return (await this.find(name)).text;
  }

  async type(name, text) {
    await this.click(name);
    await this.page.keyboard.press("ControlOrMeta+A");
    await this.frames();
    await (text.includes("\n") ? this.paste(text) : this.write(text));
    await this.frames();
  }

  // Each key takes a frame, so a long text is pasted. Firefox lets no page fill a real ClipboardEvent.
  paste(text) {
    return this.page.evaluate((text) => {
      const clipboardData = { getData: () => text, items: { length: 0 }, files: { length: 0 } };
      document.activeElement.dispatchEvent(Object.assign(new Event("paste", { bubbles: true }), { clipboardData }));
    }, text);
  }

  // The text goes through an element of one line, so each line's end is a key.
  async write(text) {
    for (const [place, line] of text.split("\n").entries()) {
      if (place > 0) await this.page.keyboard.press("Enter");
      await this.page.keyboard.type(line);
    }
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

  // `start` is a button's name, or a function. Playwright has no event for a stock Firefox's download,
  // so this waits for the file.
  async download(start) {
    const earlier = readdirSync(this.downloads);
    await (typeof start === "string" ? this.click(start) : start());
    return eventually(() => {
      const names = readdirSync(this.downloads).filter((name) => !earlier.includes(name));
      assert.ok(names.length === 1 && !/\.(crdownload|part)$/.test(names[0]), `downloaded: ${names}`);
      const bytes = readFileSync(join(this.downloads, names[0]));
      return bytes.length > 0 ? bytes : assert.fail("the file is empty");
    });
  }

  async saved(start = "Save") {
    return JSON.parse(await this.download(start)).effects;
  }

  async open(name, contents) {
    await this.drop(name, contents);
    await this.find(`Opened ${name}.`);
  }

  // Chooses a file in the picker that a button opens.
  async pick(button, name, contents) {
    const chooser = this.page.waitForEvent("filechooser");
    await this.click(button);
    await (await chooser).setFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(contents) });
  }

  async reload() {
    // The browser asks first while a file is still being stored, so this stays, and tries again.
    const refusal = () =>
      new Promise((_, reject) => this.page.once("dialog", () => reject(new Error("the page asked to stay"))));
    await eventually(() => Promise.race([refusal(), this.page.reload({ timeout: 20_000 })]));
    await this.find("The picture");
  }

  // The effects of the look in the address.
  async effects() {
    return effectsOf(await this.page.evaluate(() => location.href));
  }

  async kinds() {
    return (await this.effects()).map((it) => it.effect).join(" ");
  }

  // Fails unless the picture comes to have these codes, on the look's side of the wipe.
  shows(codes, tolerance = 1) {
    return eventually(async () => assertNear(await this.pixel(0.7, 0.3), codes, tolerance));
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
    return decode(
      await this.page.screenshot({ path: `${ROOT}out/${FIREFOX ? "firefox" : "playground"}-${name}.png` }),
    );
  }
}
