// What outlasts a reload, and what a link from outside cannot borrow from that.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { FASTEST_DRIVER, cube, flat, useBrowser } from "./browser.js";
import { eventually, linkTo, openPlayground, painter } from "./driver.js";

describe("a reload", () => {
  const newTab = useBrowser(FASTEST_DRIVER);

  test("it keeps a 65³ table, and the edits beside it", async (t) => {
    const app = await openPlayground(newTab, t, linkTo([]));
    await app.open(
      "large.cube",
      cube(65, (red, green, blue) => [1, Math.sin(red + 3 * green + 7 * blue) / 9999, 0]),
    );
    await app.find(/too large for a link/);
    await app.open("black.png", flat([0, 0, 0]));
    await app.type("Amount number", "0.5");
    const before = await eventually(async () => {
      const codes = await app.pixel(0.7, 0.3);
      return codes[0] > 100 && codes[0] < 200 ? codes : assert.fail(`${codes}`);
    });
    await app.reload();
    await app.shows(before);
    await app.find("LUT: large.cube");
    assert.match((await app.saved())[0].cube, /LUT_3D_SIZE 65/);
  });

  test("it keeps the image, the user's WGSL running, a text with an error, and where a value started", async (t) => {
    const app = await openPlayground(newTab, t, linkTo([{ effect: "exposure", stops: 1 }]));
    await app.open("red.png", flat([100, 0, 0]));
    await app.click("+ Add effect");
    await app.click("Add Custom WGSL");
    const swap = "fn effect(uv: vec2f) -> vec4f { return input(uv).grba; }";
    await app.type("WGSL", swap);
    await app.shows([0, 138, 0]);
    await app.reload();
    await app.shows([0, 138, 0]);
    assert.deepEqual(await app.all(/came from outside/), []);

    await app.type("WGSL", painter("nonsense"));
    await app.reload();
    assert.equal(await app.text("WGSL"), painter("nonsense"));
    await app.find("The error is on line 2");
    await app.shows([0, 138, 0]);

    await app.click("Exposure");
    await app.type("Stops number", "0");
    await app.reload();
    await app.shows([0, 100, 0]);
    await app.click("Reset Stops");
    await app.shows([0, 138, 0]);
  });

  test("WGSL from a link stays off through reloads and edits, even in a tab that runs its own", async (t) => {
    const link = (color) => linkTo([{ effect: "custom", wgsl: painter(color) }]);
    const app = await openPlayground(newTab, t, link("0.0, 1.0, 0.0"));
    await app.click("Run this WGSL");
    await app.shows([0, 255, 0]);
    const address = new URL(app.page.url()).hash;

    await app.page.evaluate((link) => (location.hash = link), link("1.0, 0.0, 1.0"));
    await app.find(/came from outside/);
    await app.open("red.png", flat([100, 0, 0]));
    await app.type("WGSL", painter("0.0, 0.0, 1.0"));
    await app.reload();
    await app.find(/came from outside/);
    await app.shows([100, 0, 0]);

    await app.page.evaluate(() => history.back());
    await app.shows([0, 255, 0]);
    const other = await openPlayground(newTab, t, address);
    await other.find(/came from outside/);
  });

  test("a file that no tab has used for a month is deleted, and is named when it is missed", async (t) => {
    const app = await openPlayground(newTab, t, linkTo([]));
    await app.open("red.png", flat([100, 0, 0]));
    await app.reload();
    await app.page.addInitScript(() => {
      const now = Date.now;
      Date.now = () => now() + 31 * 86_400_000;
    });
    await app.page.evaluate((link) => (location.hash = link), linkTo([{ effect: "grain" }]));
    await app.find("Remove Grain");
    await app.reload();
    await app.page.evaluate(() => history.back());
    await app.find("The browser no longer has red.png. Open it again.");
  });

  test("a browser that stores nothing says so, and the playground still works", async (t) => {
    const prepare = (page) =>
      page.addInitScript(() => {
        Storage.prototype.setItem = IDBFactory.prototype.open = () => {
          throw new DOMException("It is switched off.", "SecurityError");
        };
      });
    const app = await openPlayground(newTab, t, linkTo([]), { prepare });
    await app.drop("red.png", flat([100, 0, 0]));
    await app.find(/^red\.png will not outlast a reload/);
    await app.find(/^Your work will not outlast a reload/);
    await app.shows([100, 0, 0]);
  });
});
