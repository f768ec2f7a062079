// The villa's depth, and focusing by a click.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { BACKENDS, FASTEST_DRIVER, assertNear, useBrowser } from "./browser.js";
import { eventually, linkTo, openPlayground } from "./driver.js";

async function clickPicture(app, u, v) {
  const { box } = await app.find("The picture");
  await app.page.mouse.move(box.x + u * box.width, box.y + v * box.height);
  await app.frames();
  await app.page.mouse.down();
  await app.page.mouse.up();
}

describe("focusing through a warp", () => {
  const newTab = useBrowser(FASTEST_DRIVER);

  test("a click finds what is under it, and not what was there before the warp", async (t) => {
    const effects = [{ effect: "depth-of-field" }, { effect: "distortion", strength: 1 }, { effect: "tone-map" }];
    const app = await openPlayground(newTab, t, linkTo(effects, "villa"));
    await app.click("Compare");
    await app.screenshot("warp");
    // The warp widens the middle, so the view through the door now covers this part of the wall.
    await clickPicture(app, 0.66, 0.5);
    await eventually(async () => assert.ok((await app.effects())[0].focus > 10));
  });
});

for (const [backend, args] of Object.entries(BACKENDS)) {
  describe(`focusing on ${backend}`, () => {
    const newTab = useBrowser(args);

    test("a lens asks for the villa, where a click focuses it and an undo takes that back", async (t) => {
      const effects = [{ effect: "depth-of-field", focus: 1, auto_focus: 1 }, { effect: "tone-map" }];
      const app = await openPlayground(newTab, t, linkTo(effects));
      await app.click("Show the villa");
      await app.isAbsent("Show the villa");

      // The walk starts 6.6 metres before the room's far wall.
      await app.find("Click to focus");
      await clickPicture(app, 0.65, 0.15);
      const lens = async () => (await app.effects())[0];
      await eventually(async () => assertNear([(await lens()).focus], [6.6], 0.02));
      assert.equal((await lens()).auto_focus, 0);
      assertNear([(await lens()).blur * (await lens()).focus], [8], 0.01, "the aperture");
      await app.screenshot(`${backend}-focus`);

      await app.page.keyboard.press("ControlOrMeta+Z");
      await eventually(async () => assert.equal((await lens()).focus, 1));
    });
  });
}
