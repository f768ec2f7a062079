// The villa's depth, and focusing by a click.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { BACKENDS, assertNear, useBrowser } from "./browser.js";
import { eventually, linkTo, openPlayground } from "./driver.js";

for (const [backend, args] of Object.entries(BACKENDS)) {
  describe(`focusing on ${backend}`, () => {
    const newTab = useBrowser(args);

    test("a lens asks for the villa, where a click focuses it and an undo takes that back", async (t) => {
      const effects = [{ effect: "depth-of-field", focus: 1, auto_focus: 1 }, { effect: "tone-map" }];
      const app = await openPlayground(newTab, t, linkTo(effects));
      await app.click("Show the villa");
      await app.isAbsent("Show the villa");

      // The walk starts 6.6 metres before the room's far wall.
      const { box } = await app.find("The picture");
      await app.page.mouse.move(box.x + 0.65 * box.width, box.y + 0.15 * box.height);
      await app.frames();
      await app.page.mouse.down();
      await app.page.mouse.up();
      const lens = async () => (await app.effects())[0];
      await eventually(async () => assertNear([(await lens()).focus], [6.6], 0.02));
      assert.equal((await lens()).auto_focus, 0);
      await app.screenshot(`${backend}-focus`);

      await app.page.keyboard.press("ControlOrMeta+Z");
      await eventually(async () => assert.equal((await lens()).focus, 1));
    });
  });
}
