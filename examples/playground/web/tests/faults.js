// A mistake in WGSL is marked at its own line, and the last good text runs on.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { FASTEST_DRIVER, IN_CHROMIUM, WEBGPU, useBrowser } from "./browser.js";
import { eventually, linkTo, openPlayground, painter } from "./driver.js";

const green = (line) => `fn effect(uv: vec2f) -> vec4f {\n${line}\nreturn vec4f(0, a, 0, 1);\n}`;
const MIXED_OPERATORS = green("let a = f32(uv.x > 0.0 && uv.y > 0.0 || uv.x > 2.0);");
const NO_STEP = green("\nlet a = smoothstep(0.5, 0.5, uv.x);");

async function withRedWgsl(newTab, t) {
  const app = await openPlayground(newTab, t, linkTo([{ effect: "custom", wgsl: painter("1, 0, 0") }]));
  await app.click("Run this WGSL");
  await app.shows([255, 0, 0]);
  return app;
}

describe("mistakes in WGSL", () => {
  const newTab = useBrowser(FASTEST_DRIVER);

  test("each is marked where it was made", async (t) => {
    const app = await withRedWgsl(newTab, t);
    for (const [wgsl, line] of [
      [green("let a = 1.0\n"), 2],
      [green("let a = 1.0;\nif a > 0.0 { return uv; }"), 3],
      [`const DEFAULT = 1.0;\n${painter("0, 1, 0")}`, 1],
    ]) {
      await app.type("WGSL", wgsl);
      await app.find(`The error is on line ${line}`);
    }
    await app.shows([255, 0, 0]);
  });
});

describe("WGSL that only the browser refuses", IN_CHROMIUM, () => {
  const newTab = useBrowser(WEBGPU);

  test("it is marked, the last good text runs, and Save says so", async (t) => {
    const app = await withRedWgsl(newTab, t);
    for (const [wgsl, line] of [
      [MIXED_OPERATORS, 2],
      [NO_STEP, 3],
    ]) {
      await app.type("WGSL", wgsl);
      await app.find(`The error is on line ${line}`);
      await app.find(/this browser refuses it/);
      await app.page.setViewportSize({ width: 1000 + 20 * line, height: 640 });
      await app.shows([255, 0, 0]);
      await app.isAbsent(/^The look cannot be drawn/);
    }
    await app.screenshot("refused");
    assert.equal((await app.saved())[0].wgsl, painter("1, 0, 0"));
    await app.find(/holds the last text that had none/);
    await app.type("WGSL", green("let a = 1.0;"));
    await app.shows([0, 255, 0]);
    // The browser's own reports of the two texts.
    app.errors.length = 0;
  });

  test("with no earlier text, its effect is left out and the rest are drawn", async (t) => {
    const effects = [
      { effect: "fade", color: "#0000ff", amount: 1 },
      { effect: "custom", wgsl: MIXED_OPERATORS },
    ];
    const app = await openPlayground(newTab, t, linkTo(effects));
    await app.click("Run this WGSL");
    await app.find("The error is on line 2");
    await app.shows([0, 0, 255]);
    await eventually(async () => assert.equal((await app.effects())[1].wgsl, MIXED_OPERATORS));
    app.errors.length = 0;
  });
});
