// The playground under a finger.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { FASTEST_DRIVER, IN_CHROMIUM, assertNear, useBrowser } from "./browser.js";
import { EVERY_PIXEL, eventually, linkTo, openPlayground } from "./driver.js";

const PHONE = { ...EVERY_PIXEL, viewport: { width: 390, height: 664 }, hasTouch: true };
const LINK = linkTo([{ effect: "bloom" }, { effect: "grade" }]);

describe("on a touch screen", IN_CHROMIUM, () => {
  const newTab = useBrowser(FASTEST_DRIVER);

  test("a swipe from a slider or a number scrolls the list, and changes no value", async (t) => {
    const app = await openPlayground(newTab, t, LINK, PHONE);
    for (const name of ["Threshold", "Strength number", "Tint G number"]) {
      const [, before] = await app.reach(name);
      await app.swipe(name, [15, -100]);
      const moved = before - (await app.reach(name))[1];
      assert.ok(Math.abs(moved - 100) < 30, `${name} moved by ${moved}`);
    }
    assert.ok(app.page.url().endsWith(LINK));
    assert.deepEqual(await app.all(/^Reset/), []);
  });

  test("a thumb's arc from a slider scrolls too", async (t) => {
    const app = await openPlayground(newTab, t, LINK, PHONE);
    const [, before] = await app.reach("Strength");
    await app.trace("Strength", [
      [7, -6],
      [12, -20],
      [20, -110],
    ]);
    assert.ok(before - (await app.find("Strength")).box.y > 80);
    assert.deepEqual(await app.all(/^Reset/), []);
  });

  test("a touch on a gliding list stops it, and works no control", async (t) => {
    const link = linkTo(Array(32).fill({ effect: "fade" }));
    const app = await openPlayground(newTab, t, link, PHONE);
    await app.reach("+ Add effect");
    const crosses = async () => (await app.all("Remove Fade")).map(({ box }) => box);
    const top = async () => Math.min(...(await crosses()).map((box) => box.y));
    const x = (await crosses())[0].x + 22;
    const before = await top();
    // A fling needs quick frames, so the page's clock moves only by 16 ms for each event.
    await app.page.evaluate(() => {
      window.clock = performance.now();
      performance.now = () => window.clock;
    });
    const finger = await app.finger();
    const tick = () => app.page.evaluate(() => (window.clock += 16)).then(() => app.frames());
    const touch = (...event) => tick().then(() => finger(...event));
    await touch("touchStart", { x, y: 600 });
    for (let y = 580; y >= 400; y -= 20) await touch("touchMove", { x, y });
    await touch("touchEnd");
    for (let i = 0; i < 3; i++) await tick();
    const cross = (await crosses()).find((box) => box.y > 450 && box.y < 560);
    await touch("touchStart", { x, y: cross.y + 11 });
    await touch("touchEnd");
    await tick();
    const stoppedAt = await top();
    assert.ok(before - stoppedAt > 220, `it went ${before - stoppedAt}, so it did not glide past the finger`);
    for (let i = 0; i < 5; i++) await tick();
    assert.equal(await top(), stoppedAt);
    assert.equal((await crosses()).length, 32);
    assert.ok(app.page.url().endsWith(link));
  });

  test("a finger that goes sideways or taps sets a value", async (t) => {
    const app = await openPlayground(newTab, t, LINK, PHONE);
    const [, y] = await app.reach("Strength");
    await app.swipe("Strength", [100, 30]);
    assert.equal(await app.number("Strength"), 5);
    assert.equal((await app.reach("Strength"))[1], y);
    await app.swipe("Strength number", [-60, 0]);
    assert.ok((await app.number("Strength")) < 4.8);
    await app.swipe("Strength");
    // The middle of -1 to 5, to a pixel.
    assertNear([await app.number("Strength")], [2], 0.05);
    await app.screenshot("touch");
    await app.swipe("Reset Strength");
    await eventually(async () => assert.equal((await app.effects())[0].strength, 0.9));
    await app.swipe("Remove Grade");
    await eventually(async () => assert.equal(await app.kinds(), "bloom"));
  });

  test("arrows, crosses and switches are 44 pixels each way, and all fits the screen", async (t) => {
    const app = await openPlayground(newTab, t, LINK, PHONE);
    await app.screenshot("touch-start");
    await app.setNumber("Strength", "2");
    await app.find("Reset Strength");
    const small = await app.all(/^(Move|Remove|Reset) |^(Undo|Redo)$| is on$/);
    assert.equal(small.length, 11);
    assert.deepEqual(
      small.filter(({ box }) => Math.min(box.width, box.height) < 44),
      [],
    );
    assert.deepEqual(
      (await app.all(/./)).filter(({ box }) => box.x < 0 || box.x + box.width > 390),
      [],
    );

    await app.click("+ Add effect");
    await app.screenshot("touch-menu");
    assert.deepEqual(
      (await app.all(/^Add /)).filter(({ box }) => box.y < 0 || box.y + box.height > 664),
      [],
    );
  });

  test("an upright tablet gives the picture its whole width", async (t) => {
    const app = await openPlayground(newTab, t, LINK, { ...PHONE, viewport: { width: 820, height: 1180 } });
    for (const [width, height] of [
      [820, 1180],
      [768, 1024],
    ]) {
      await app.page.setViewportSize({ width, height });
      await eventually(async () =>
        assert.ok(Math.abs((await app.find("The picture")).box.width - width) <= 6),
      );
    }
    await app.screenshot("tablet");
  });
});
