// What the playground says of a picture is true, and does not get in the way.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { BACKENDS, FASTEST_DRIVER, assertNear, encode, flat, useBrowser } from "./browser.js";
import { eventually, linkTo, openPlayground, painter } from "./driver.js";

const WARNING = /^Next to nothing passes/;

// The brightest light that the warning gives.
const peakIs = (app, peak) =>
  eventually(async () =>
    assertNear([parseFloat((await app.find(WARNING)).name.split(" ").pop())], [peak], 0.011),
  );

for (const [backend, args] of Object.entries(BACKENDS)) {
  describe(`the threshold's warning on ${backend}`, () => {
    const newTab = useBrowser(args);

    test("it goes by the light that reaches the glow, and by the glow's own metric", async (t) => {
      const effects = [
        { effect: "grade", slope: 4 },
        { effect: "bloom", threshold: 50 },
      ];
      const app = await openPlayground(newTab, t, linkTo(effects));
      // One blue pixel, in the last row and column.
      await app.open(
        "dot.png",
        encode(99, 57, (x, y) => [0, 0, x + y === 98 + 56 ? 255 : 0]),
      );
      await peakIs(app, 4);
      await app.setNumber("Threshold", "3");
      await app.isAbsent(WARNING);
      await app.click("Metric");
      await app.click("Luminance");
      await peakIs(app, 4 * 0.0722);
      await app.click("Grade is on");
      await peakIs(app, 0.0722);
    });
  });
}

describe("hints", () => {
  const newTab = useBrowser(FASTEST_DRIVER);

  test("Emissive in cinema is warned of on the castle, and not on the harbour", async (t) => {
    const app = await openPlayground(newTab, t, linkTo([]));
    await app.click("Cinema look");
    await app.click("Emissive preset");
    await app.find(WARNING);
    await app.screenshot("warning");
    await app.click("Harbour");
    await app.isAbsent(WARNING);
  });

  test("WGSL that needs depth asks for the villa", async (t) => {
    const app = await openPlayground(newTab, t, linkTo([]));
    await app.open("distance.wgsl", painter("vec3f(distance_at(uv) / 10.0)"));
    await app.click("Show the villa");
    await app.isAbsent("Show the villa");
  });

  test("a drag follows the pointer while its value comes to need a warning", async (t) => {
    const app = await openPlayground(newTab, t, linkTo([], "racer"));
    await app.click("Arcade look");
    await app.reach("Threshold");
    const [{ box }, values] = [await app.find("Threshold"), []];
    await app.drag("Threshold", 0.2, [10, 30, 50, 70, 90], async () => {
      await sleep(300);
      assert.deepEqual((await app.find("Threshold")).box, box);
      values.push(await app.number("Threshold"));
    });
    assert.ok(values[0] < 1 && values[3] > 2, `${values}`);
    assert.ok(
      values.every((value, i) => value > (values[i - 1] ?? 0)),
      `${values}`,
    );
    await app.find(WARNING);
    assert.deepEqual((await app.find("Threshold")).box, box);

    // Knee lies under the warning, which goes when the threshold is passed again.
    await app.setNumber("Threshold", "0.5");
    await app.isAbsent(WARNING);
    await app.type("Knee number", "9");
    await app.page.keyboard.type("0");
    await app.find(WARNING);
    await app.page.keyboard.type(".5");
    await eventually(async () => assert.equal((await app.effects())[0].knee, 90.5));
    await app.page.keyboard.press("Enter");
    const knee = (await app.find("Knee")).box;
    await app.drag("Knee", 0.9, [-40, -200], async () =>
      assert.deepEqual((await app.find("Knee")).box, knee),
    );
    assert.equal(await app.number("Knee"), 0);
    await app.isAbsent(WARNING);
  });

  test("Compare shows an 8-bit picture as it is, and an HDR one through the curve", async (t) => {
    const app = await openPlayground(newTab, t, linkTo([{ effect: "tone-map", curve: "reinhard" }]));
    await app.open("white.png", flat([255, 255, 255]));
    await app.shows([188, 188, 188]);
    assertNear(await app.pixel(0.1, 0.3), [255, 255, 255], 0);
    // Each pixel is 128 / 256 · 2³, which is 4.
    const header = Buffer.from("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 3 +X 5\n");
    await app.open(
      "bright.hdr",
      Buffer.concat([header, Buffer.alloc(60, Buffer.from([128, 128, 128, 131]))]),
    );
    await app.shows([231, 231, 231]);
    assertNear(await app.pixel(0.1, 0.3), [231, 231, 231], 1);
  });
});
