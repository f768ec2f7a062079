// The views that help to tune a look.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { FASTEST_DRIVER, assertNear, encode, useBrowser } from "./browser.js";
import { EVERY_PIXEL, eventually, linkTo, openPlayground } from "./driver.js";

async function view(app, name) {
  await app.click("Compare");
  await app.click("View");
  await app.click(`${name} view`);
}

describe("views", () => {
  const newTab = useBrowser(FASTEST_DRIVER);

  test("the glow alone has none of the picture", async (t) => {
    const app = await openPlayground(newTab, t, linkTo([{ effect: "bloom", radius: 6 }]));
    const isLamp = (x) => Math.abs(x - 47.5) < 4;
    await app.open(
      "lamp.png",
      encode(96, 54, (x) => (isLamp(x) ? [255, 0, 0] : [0, 100, 0])),
    );
    await view(app, "Glow");
    await eventually(async () => {
      assertNear(await app.pixel(0.1, 0.5), [0, 0, 0], 2, "far from the lamp");
      const [red, green] = await app.pixel(0.58, 0.5);
      assert.ok(red > 40 && green < 3, `beside the lamp: ${[red, green]}`);
    });
    assert.equal(await app.kinds(), "bloom");
  });

  test("with no glow, that view is black through a curve too", async (t) => {
    const app = await openPlayground(newTab, t, linkTo([{ effect: "tone-map", exposure: 4 }]), EVERY_PIXEL);
    await view(app, "Glow");
    await eventually(async () => {
      const { data } = await app.picture();
      assert.ok(data.every((code, i) => i % 4 === 3 || code <= 6));
    });
  });

  test("false colour goes by the light that reaches the curve", async (t) => {
    const effects = [
      { effect: "exposure", stops: 2 },
      { effect: "tone-map", exposure: 2 },
    ];
    const app = await openPlayground(newTab, t, linkTo(effects));
    // Eight times as bright, these are 0.0024, 0.017, 0.18, 2 and 8.
    const codes = [1, 7, 41, 137, 255];
    await app.open(
      "steps.png",
      encode(100, 54, (x) => Array(3).fill(codes[Math.floor(x / 20)])),
    );
    await view(app, "Exposure");
    const bands = [
      [89, 0, 124],
      [0, 89, 231],
      [0, 203, 0],
      [255, 243, 0],
      [255, 0, 0],
    ];
    for (const [place, color] of bands.entries())
      await eventually(async () => assertNear(await app.pixel(0.1 + 0.2 * place, 0.5), color, 2));
  });

  test("what is in focus is green", async (t) => {
    const effects = [{ effect: "depth-of-field", focus: 6.6, blur: 8 }, { effect: "tone-map" }];
    const app = await openPlayground(newTab, t, linkTo(effects, "villa"));
    await view(app, "Focus");
    await eventually(async () => {
      const [wall, sky] = [await app.pixel(0.65, 0.15), await app.pixel(0.55, 0.5)];
      assert.ok(wall[1] > 2 * wall[0], `the wall is ${wall}`);
      assertNear(sky, Array(3).fill(sky[0]), 2, "the sky");
    });
    await app.screenshot("focus-view");
  });
});
