// A file becomes what its button asked for, and messages say only what is true.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { FASTEST_DRIVER, IN_CHROMIUM, cube, encode, flat, useBrowser } from "./browser.js";
import { eventually, linkTo, openPlayground } from "./driver.js";

// A neutral Hald table of level 4, which is also a picture of 64 by 64 pixels.
const SQUARE = encode(64, 64, (x, y) => {
  const entry = 64 * y + x;
  return [entry, entry >> 4, entry >> 8].map((step) => 17 * (step % 16));
});
const NEGATIVE = cube(2, (...color) => color.map((channel) => 1 - channel));

describe("opening files", () => {
  const newTab = useBrowser(FASTEST_DRIVER);

  test("the button decides whether an image is a picture or a table", IN_CHROMIUM, async (t) => {
    const app = await openPlayground(newTab, t, linkTo([{ effect: "lut", cube: NEGATIVE }]));
    await app.pick("Your image…", "sprite.png", SQUARE);
    await app.find(/^64×64, on/);
    await app.isAbsent("Use it as a table");
    await app.find("LUT");

    await app.click("LUT");
    await app.pick("Open a table", "photo.png", flat([100, 0, 0]));
    await app.find(/^Cannot open photo\.png/);
    await app.find(/^64×64, on/);
    await app.pick("Open a table", "neutral.png", SQUARE);
    await app.find("LUT: neutral.png");
    await app.isAbsent(/^Cannot open/);
  });

  test("a drop offers the other reading, which takes the first one back", async (t) => {
    const app = await openPlayground(newTab, t, linkTo([]));
    await app.open("square.png", SQUARE);
    await app.find(/^64×64, on/);
    await app.screenshot("offer");
    await app.click("Use it as a table");
    await app.find("LUT: square.png");
    await app.find(/^320×180, on/);

    const strip = encode(256, 16, (x, y) => [x % 16, y, x >> 4].map((step) => 17 * step));
    await app.open("strip.png", strip);
    await app.find("LUT: strip.png");
    await app.click("Show it as a picture");
    await app.find(/^256×16, on/);
    await app.isAbsent("LUT: strip.png");
  });

  test("Open it takes a table of any name, and a saved look keeps that name", IN_CHROMIUM, async (t) => {
    const app = await openPlayground(newTab, t, linkTo([{ effect: "lut", file: "warm.cube" }]));
    await app.pick("Open it", "warm (1).cube", NEGATIVE);
    await app.find("LUT: warm (1).cube");
    await app.find("1 EFFECT");
    const saved = await app.download("Save");
    await app.click("Empty look");
    await app.open("look.json", saved);
    await app.find("LUT: warm (1).cube");
  });

  test("a first picture gets a look that suits it, and a chosen look only a hint", async (t) => {
    const app = await openPlayground(newTab, t, "");
    await app.open("red.png", flat([100, 0, 0]));
    await eventually(async () => assert.ok((await app.find("Arcade look")).isOn));
    await app.click("Cinema look");
    await app.click("Castle");
    assert.ok((await app.find("Cinema look")).isOn);
    await app.click("Use the arcade look");
    await eventually(async () => assert.equal(await app.kinds(), "bloom"));
    await app.isAbsent("Use the arcade look");
  });

  test("a link tells its reader that the sender had an image of their own", async (t) => {
    const sender = await openPlayground(newTab, t, linkTo([]));
    await sender.open("red.png", flat([100, 0, 0]));
    const link = await eventually(async () => {
      const hash = await sender.page.evaluate(() => location.hash);
      assert.match(hash, /&image=own&/);
      return hash;
    });
    const reader = await openPlayground(newTab, t, link);
    await reader.find(/its sender's own image/);
  });

  test("a red message goes once the user has put the matter right", async (t) => {
    const app = await openPlayground(newTab, t, linkTo([{ effect: "bloom" }]));
    await app.setNumber("Strength", "lots");
    await app.find(/is not a number/);
    await app.setNumber("Strength", "2");
    await app.isAbsent(/is not a number/);
  });

  test("the scaling outlasts a visit to the castle", async (t) => {
    const app = await openPlayground(newTab, t, `${linkTo([], "title")}&scaling=lanczos`);
    await app.click("Castle");
    await eventually(() => assert.match(app.page.url(), /scene=castle&scaling=sharp/));
    await app.click("Title");
    await eventually(() => assert.match(app.page.url(), /scene=title&scaling=lanczos/));
  });
});
