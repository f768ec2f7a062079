// No edit is lost or misplaced: typing, dragging, undoing, WGSL, and files of the same name.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { FASTEST_DRIVER, assertNear, cube, flat, useBrowser } from "./browser.js";
import { EVERY_PIXEL, WITH_CLIPBOARD, effectsOf, eventually, linkTo, openPlayground, painter } from "./driver.js";

const BLOOM = { effect: "bloom" };

describe("editing", () => {
  const newTab = useBrowser(FASTEST_DRIVER);

  // It notes what is copied. A tab's first, blank page may have no clipboard.
  const prepare = (page) =>
    page.addInitScript(() => {
      if (navigator.clipboard) navigator.clipboard.writeText = async (text) => void (window.copied = text);
    });
  const copied = (app) => app.page.evaluate(() => window.copied);

  test("a number typed with no Enter is in what is saved and copied", async (t) => {
    const app = await openPlayground(newTab, t, linkTo([BLOOM]), { prepare });
    await app.type("Strength number", "3.25");
    assert.equal((await app.saved())[0].strength, 3.25);
    await app.type("Strength number", "2.25");
    await app.click("Copy link");
    assert.equal(effectsOf(await copied(app))[0].strength, 2.25);
    await app.type("Strength number", "0,5");
    assert.equal((await app.saved(() => app.page.keyboard.press("ControlOrMeta+S")))[0].strength, 0.5);
    await app.page.keyboard.type("25");
    await app.click("Copy as Rust");
    assert.match(await copied(app), /strength: 0\.525,/);
  });

  test("a copied link can be pasted", async (t) => {
    const app = await openPlayground(newTab, t, linkTo([]), WITH_CLIPBOARD);
    await app.click("+ Add effect");
    await app.click("Add Custom WGSL");
    await app.click("Copy link");
    await app.find("Copied the link.");
    await app.type("WGSL", "");
    await app.page.keyboard.press("ControlOrMeta+V");
    await eventually(async () => assert.equal(effectsOf(await app.text("WGSL"))[0].effect, "custom"));
  });

  test("typing is one step, Escape takes it back, and what is no number is named", async (t) => {
    const app = await openPlayground(newTab, t, linkTo([BLOOM]));
    const radiusIs = (radius) =>
      eventually(async () => assert.equal((await app.effects())[0].radius, radius));
    await app.type("Radius number", "1");
    await radiusIs(1);
    await app.page.keyboard.type("2");
    await radiusIs(12);
    await app.click("Undo");
    await radiusIs(2.5);

    await app.type("Radius number", "7");
    await radiusIs(7);
    await app.page.keyboard.press("Escape");
    await radiusIs(2.5);

    await app.type("Radius number", "8");
    await radiusIs(8);
    await app.page.keyboard.type("px");
    assert.equal((await app.saved())[0].radius, 2.5);
    await app.find('"8px" is not a number, so Radius is still 2.5.');

    await app.type("Radius number", "9pt");
    assert.equal((await app.saved(() => app.page.keyboard.press("ControlOrMeta+S")))[0].radius, 2.5);
    await app.find('"9pt" is not a number, so Radius is still 2.5.');
  });

  test("a small value can be tuned finely, and its arrow goes back to the look's", async (t) => {
    const app = await openPlayground(newTab, t, linkTo([]));
    await app.click("Cinema look");
    const start = await app.number("Strength");
    assert.ok(start < 0.1);
    assert.deepEqual(await app.all(/^Reset/), []);

    const values = [];
    const offsets = Array.from({ length: 30 }, (_, i) => 2 * i + 2);
    await app.drag("Strength", 0.3, offsets, async () => values.push(await app.number("Strength")));
    const near = new Set(values.filter((value) => value >= start / 2 && value <= 2 * start));
    assert.ok(near.size >= 12, `${values}`);
    await app.click("Reset Strength");
    assert.equal(await app.number("Strength"), start);

    await app.click("Emissive preset");
    await app.setNumber("Strength", "1");
    await app.click("Reset Strength");
    assertNear([await app.number("Strength")], [0.2], 1e-6);
  });

  test("the arrow keys move a slider", async (t) => {
    const app = await openPlayground(newTab, t, linkTo([{ effect: "starburst" }]));
    await app.click("Starburst");
    for (const name of ["Spikes", "Strength"]) {
      await app.click(`${name} number`);
      await app.page.keyboard.press("Shift+Tab");
      await app.frames();
      await app.frames();
      const before = await app.number(name);
      await app.page.keyboard.press("ArrowRight");
      await eventually(async () => assert.ok((await app.number(name)) > before));
    }
  });

  test("each number of a pair or a colour says which it is", async (t) => {
    const app = await openPlayground(newTab, t, linkTo([{ effect: "exposure" }, BLOOM]));
    await app.setNumber("Tint G", "0.5");
    await app.click("Exposure");
    await app.screenshot("pairs");
    const [caption, slider] = [(await app.find("Into dark")).box, (await app.find("Speed Into dark")).box];
    assert.ok(Math.abs(caption.y + caption.height - slider.y) < 6 && caption.x === slider.x);
    await app.click("Speed Into dark", 0.999);
    const [exposure, bloom] = await app.saved();
    assert.deepEqual([...exposure.speed, ...bloom.tint], [3, 10, 1, 0.5, 1]);
  });

  test("an undo brings back the card that was open, the dirt and the image", async (t) => {
    const app = await openPlayground(
      newTab,
      t,
      linkTo([{ effect: "exposure" }, BLOOM, { effect: "grain", strength: 0 }]),
    );
    await app.open("red.png", flat([100, 0, 0]));
    for (const removed of ["Exposure", "Bloom"]) {
      await app.click(`Remove ${removed}`);
      await app.isAbsent(`Remove ${removed}`);
      await app.click("Undo");
      await app.find(`Remove ${removed}`);
      await app.find("Threshold");
    }
    await app.setNumber("Strength", "2");
    await app.click("Castle");
    await app.click("Dirty lens");
    await app.click("Undo");
    assert.ok(!(await app.find("Dirty lens")).isOn && (await app.find("Castle")).isOn);
    await app.click("Undo");
    await app.shows([100, 0, 0]);
    assert.equal(await app.number("Strength"), 2);
  });

  test("a double click does not land on what slides under it", async (t) => {
    const effects = ["exposure", "vignette", "grade", "grain"].map((effect) => ({ effect }));
    const app = await openPlayground(newTab, t, linkTo(effects));
    const savedKinds = async () => (await app.saved()).map((it) => it.effect).join(" ");
    await app.clickTwice("Remove Vignette");
    assert.equal(await savedKinds(), "exposure grade grain");
    await app.clickTwice("Move Grade earlier");
    assert.equal(await savedKinds(), "grade exposure grain");
    // Undo stays where it is, so each of its clicks counts.
    await app.clickTwice("Undo");
    assert.equal(await savedKinds(), "exposure vignette grade grain");
  });

  test("each custom effect has its own text, with or without an error", async (t) => {
    const app = await openPlayground(newTab, t, linkTo([]));
    const add = async () => {
      await app.click("+ Add effect");
      await app.click("Add Custom WGSL");
    };
    await add();
    const starter = await app.text("WGSL");
    await app.type("WGSL", painter("nonsense"));
    await app.find("The error is on line 2");
    await add();
    assert.equal(await app.text("WGSL"), starter);
    // The first card of that name.
    await app.click("Remove Custom");
    await app.click("Undo");
    await app.click("Custom");
    assert.equal(await app.text("WGSL"), painter("nonsense"));
    assert.equal((await app.saved())[0].wgsl, starter);
    await app.find(/^Downloading look\.json\. The WGSL of custom has an error/);

    await app.click("Empty look");
    await add();
    assert.equal(await app.text("WGSL"), starter);
    await app.click("WGSL");
    await app.page.keyboard.press("ControlOrMeta+A");
    await app.frames();
    const saved = await app.saved(async () => {
      await app.write(painter("1.0, 0.0, 1.0"));
      await app.page.keyboard.press("ControlOrMeta+S");
    });
    assert.equal(saved[0].wgsl, painter("1.0, 0.0, 1.0"));
  });

  test("a .wgsl with an error opens with its line marked, and can be mended", async (t) => {
    const app = await openPlayground(newTab, t, linkTo([]), EVERY_PIXEL);
    const lines = Array.from({ length: 47 }, (_, i) => `const c${i + 1} = ${i === 19 ? "nonsense" : 1};`);
    await app.open("long.wgsl", `${lines.join("\r\n")}\r\n${painter("0.0, 1.0, 0.0")}`);
    await app.find(/^line 20: /);
    await app.reach("The error is on line 20");
    const { box } = await app.find("The error is on line 20");
    const { at } = await app.screenshot("line-20");
    const [left, middle] = [Math.round(box.x), Math.round(box.y + box.height / 2)];
    const isRed = ([red, green]) => red > green + 20;
    assert.deepEqual(
      [-14, 0, 14].map((down) => isRed(at(left + 250, middle + down))),
      [false, true, false],
    );
    const gutterAbove = Array.from({ length: 24 }, (_, x) => at(left + 3 + x, middle - 14)[0]);
    assert.ok(Math.max(...gutterAbove) > 60, "the line above has a number");

    await app.click("The error is on line 20", 0.9);
    for (const _ of "nonsense;") await app.page.keyboard.press("Backspace");
    await app.page.keyboard.type("1;");
    await app.isAbsent(/^The error is on/);
    await app.click("Run this WGSL");
    await app.shows([0, 255, 0]);
  });

  test("a changed file replaces the one of its name, which the card shows", async (t) => {
    const app = await openPlayground(newTab, t, linkTo([]));
    await app.open(
      "film.cube",
      cube(2, () => [1, 0, 0]),
    );
    await app.open("paint.wgsl", painter("0.0, 1.0, 0.0"));
    await app.drop(
      "film.cube",
      cube(2, () => [0, 0, 1]),
    );
    await app.shows([0, 0, 255]);
    await app.open("paint.wgsl", painter("1.0, 1.0, 0.0"));
    await app.click("Run this WGSL");
    await app.shows([255, 255, 0]);
    const names = (await app.all(/^Remove /)).map((it) => it.name).sort();
    assert.deepEqual(names, ["Remove LUT: film.cube", "Remove paint.wgsl"]);
  });

  test("a table that a look names is saved and sent once it is open, and is missed aloud until then", async (t) => {
    const app = await openPlayground(newTab, t, linkTo([]), { prepare });
    await app.open("look.json", JSON.stringify({ effects: [{ effect: "lut", file: "luts/film.cube" }] }));
    await app.click("Copy link");
    await app.find(/^Copied the link\. It only names luts\/film\.cube/);
    assert.equal((await app.saved())[0].file, "luts/film.cube");
    await app.find(/^Downloading look\.json\. It only names luts\/film\.cube/);

    await app.open(
      "film.cube",
      cube(2, () => [0, 0, 1]),
    );
    assert.match((await app.saved())[0].cube, /LUT_3D_SIZE 2/);
    await app.click("Copy link");
    await app.find("Copied the link.");
    const other = await openPlayground(newTab, t, new URL(await copied(app)).hash);
    await other.shows([0, 0, 255]);
  });
});
