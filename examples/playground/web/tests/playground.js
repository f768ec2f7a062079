// The playground, worked as a user would. Screenshots go to out/.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, test } from "node:test";
import {
  BACKENDS,
  FASTEST_DRIVER,
  IN_CHROMIUM,
  ROOT,
  assertNear,
  cube,
  decode,
  encode,
  useBrowser,
} from "./browser.js";
import { EVERY_PIXEL, WITH_CLIPBOARD, eventually, linkTo, openPlayground, painter } from "./driver.js";

const GLOW = { effect: "bloom", kernel: "gaussian", radius: 12, strength: 0 };
// A white bar down the middle of a dark, tinted picture.
const BAR = encode(320, 180, (x, y) =>
  Math.abs(x - 160) < 10 ? [255, 255, 255] : [20, 20 + (y >> 2), x >> 2],
);
const BESIDE_BAR = [0.56, 0.7];

// HEADLESS names the headless example's program. Without it, cargo builds that.
function headless(...args) {
  const [program, ...first] = process.env.HEADLESS
    ? [process.env.HEADLESS]
    : "cargo run -q --example headless --".split(" ");
  execFileSync(program, [...first, ...args], { cwd: ROOT });
}

for (const [backend, args] of Object.entries(BACKENDS)) {
  describe(`the playground on ${backend}`, () => {
    const newTab = useBrowser(args);

    test("a look that is tuned and saved gives the headless example the same picture", async (t) => {
      const app = await openPlayground(newTab, t, linkTo([GLOW]), EVERY_PIXEL);
      assert.equal(await app.page.title(), `wgpu-bloom playground (${backend})`);
      const folder = mkdtempSync(join(tmpdir(), "playground-"));
      t.after(() => rmSync(folder, { recursive: true }));
      const [input, look, output] = ["in.png", "look.json", "out.png"].map((name) => join(folder, name));
      writeFileSync(input, BAR);

      const chooser = app.page.waitForEvent("filechooser");
      await app.click("Open");
      await (await chooser).setFiles(input);
      await app.find("Opened in.png.");
      await app.click("Compare");
      assertNear(await app.pixel(...BESIDE_BAR), [20, 51, 44], 1, "with no glow");
      await app.click("Strength", 0.4);
      await eventually(async () => assert.ok((await app.pixel(...BESIDE_BAR))[0] > 100));

      await app.click("Cinema look");
      await app.setNumber("Strength", "0.3");
      await app.drop(
        "warm.cube",
        cube(9, (red, green, blue) => [red ** 0.7, green, 0.8 * blue]),
      );
      await app.find("The table is saved inside the look.");
      writeFileSync(look, await app.download("Save"));
      const { effects } = JSON.parse(readFileSync(look));
      assert.equal(effects.find((it) => it.effect === "bloom").strength, 0.3);

      const shown = await app.picture();
      headless(input, "-o", output, "--look", look, "--size", `${shown.width}x${shown.height}`);
      const { data } = decode(readFileSync(output));
      const differences = Array.from(data, (code, i) => Math.abs(code - shown.data[i]));
      const [most, sum] = differences.reduce(([most, sum], it) => [Math.max(most, it), sum + it], [0, 0]);
      t.diagnostic(`they differ by ${most} codes at most, and ${(sum / data.length).toFixed(3)} on average`);
      assert.ok(most <= 2 && sum / data.length < 0.3);
    });
  });
}

describe("the playground's controls", () => {
  const newTab = useBrowser(FASTEST_DRIVER);

  test("it starts on the cinema look", async (t) => {
    const app = await openPlayground(newTab, t, "", { ...EVERY_PIXEL, viewport: { width: 1280, height: 720 } });
    assert.ok((await app.find("Cinema look")).isOn);
    await app.find(/^\d\d+ passes, [\d.]+ MB$/);
    const { data } = await app.picture();
    assert.ok(new Set(data).size > 200, "the picture has every tone");
    await app.screenshot("Gl-start");
  });

  test("edits outlast a change of picture and a reload, and can be undone", async (t) => {
    const app = await openPlayground(newTab, t, linkTo([GLOW]));
    await app.setNumber("Strength", "2");
    await app.setNumber("Radius", "inf");
    await app.click("+ Add effect");
    await app.click("Add Vignette");
    await app.click("Move Vignette earlier");
    await eventually(async () => assert.equal(await app.kinds(), "vignette bloom"));
    const tuned = await app.effects();
    assert.deepEqual([tuned[1].strength, tuned[1].radius], [2, 12]);

    await app.drop("bar.png", BAR);
    await app.find("Opened bar.png.");
    await app.click("Castle");
    await app.click("Remove Bloom");
    await eventually(async () => assert.equal(await app.kinds(), "vignette"));
    await app.click("Undo");
    await eventually(async () => assert.deepEqual(await app.effects(), tuned));
    const before = await app.picture();
    await app.reload();
    await eventually(async () => assert.ok((await app.picture()).data.equals(before.data)));
  });

  test("on a dense display the glow is the same, though the window is another size", IN_CHROMIUM, async (t) => {
    const link = linkTo([{ ...GLOW, radius: 40, strength: 1, threshold: 0.3 }], "title");
    const plain = await openPlayground(newTab, t, link, { density: 1 });
    const dense = await openPlayground(newTab, t, link, { density: 2, viewport: { width: 800, height: 400 } });
    const [small, large] = [await plain.picture(), await dense.picture()];
    assert.ok(large.width > 1.3 * small.width);
    // Above the title's letters, where there is only glow.
    const above = ({ at, width, height }) =>
      [0.17, 0.2, 0.23].flatMap((v) => at(width >> 1, Math.round(v * height)));
    assert.ok(Math.max(...above(small)) > 60);
    assertNear(above(large), above(small), 4);
  });

  test("a render scale draws the scene smaller, and the scaling decides how it is enlarged", async (t) => {
    const app = await openPlayground(newTab, t, linkTo([], "meadow"), EVERY_PIXEL);
    await app.click("Compare");
    await app.click("Render scale");
    await app.click("50%");
    await app.find(/^320×180/);
    // The sum of the squared steps between neighbours.
    const crispness = async () =>
      (await app.picture()).data.reduce((sum, code, i, data) => sum + (code - (data[i + 4] ?? code)) ** 2, 0);
    const linear = await crispness();
    await app.click("Scaling");
    await app.click("Lanczos");
    await eventually(async () => assert.ok((await crispness()) > 1.1 * linear));
    await eventually(() => assert.match(app.page.url(), /scaling=lanczos&render=50&/));
  });

  test("a threshold that nothing reaches gets a hint and a cure", async (t) => {
    const app = await openPlayground(newTab, t, linkTo([GLOW]));
    await app.click("Emissive preset");
    assert.ok((await app.find("Emissive preset")).isOn);
    await app.find(/brightest light here is [01]\.\d/);
    await app.drop("bar.png", BAR);
    await app.click("Anamorphic preset");
    await eventually(async () => assertNear(await app.pixel(...BESIDE_BAR), [20, 51, 44], 1));
    await app.click("Lower the threshold");
    await eventually(async () => assert.ok((await app.pixel(...BESIDE_BAR))[2] > 50));
    assert.ok(!(await app.find("Anamorphic preset")).isOn);
  });

  test("a link's WGSL runs only when asked, and can be edited live", async (t) => {
    const prepare = (page) =>
      page.addInitScript(() => {
        const { shaderSource } = WebGL2RenderingContext.prototype;
        window.compiled = "";
        WebGL2RenderingContext.prototype.shaderSource = function (shader, source) {
          window.compiled += source;
          shaderSource.call(this, shader, source);
        };
      });
    const link = linkTo([{ effect: "custom", wgsl: painter("0.0, 1.0, 0.0000321") }]);
    const app = await openPlayground(newTab, t, link, { prepare });
    const isCompiled = () => app.page.evaluate(() => /3\.21e-5/.test(compiled));
    await app.find(/came from outside/);
    await app.screenshot("held");
    assert.notDeepEqual(await app.pixel(0.7, 0.3), [0, 255, 0]);
    assert.ok(!(await isCompiled()));
    await app.click("Run this WGSL");
    await eventually(async () => assertNear(await app.pixel(0.7, 0.3), [0, 255, 0], 1));
    assert.ok(await isCompiled());

    await app.type("WGSL", painter("nonsense"));
    await app.find(/nonsense[^]*unknown|unknown[^]*nonsense/);
    await app.screenshot("wgsl-error");
    assertNear(await app.pixel(0.7, 0.3), [0, 255, 0], 1, "the last good one stays");
    await app.type("WGSL", painter("1.0, 0.0, 1.0"));
    await eventually(async () => assertNear(await app.pixel(0.7, 0.3), [255, 0, 255], 0));
  });

  test("an image that holds a table is opened as one, and any other as a picture", async (t) => {
    const app = await openPlayground(newTab, t, linkTo([]));
    await app.drop(
      "flat.png",
      encode(64, 64, () => [200, 100, 50]),
    );
    await eventually(async () => assertNear(await app.pixel(0.5, 0.5), [200, 100, 50], 1));
    // A negative, as a strip whose green runs up.
    const negative = (x, y) => [x % 16, 15 - y, x >> 4].map((place) => 255 - 17 * place);
    await app.drop("negative.png", encode(256, 16, negative));
    await eventually(async () => assertNear(await app.pixel(0.5, 0.5), [55, 155, 205], 1));
    await app.drop("film.3dl", "0 256 512 767 1023\n0 0 0\n");
    await app.find(/this is a \.3dl table/);
  });

  test("a look too large for a link says so, and outlasts a reload", async (t) => {
    const app = await openPlayground(newTab, t, linkTo([]));
    await app.drop(
      "large.cube",
      cube(33, (red, green, blue) => [1, Math.sin(red + 3 * green + 7 * blue) / 999, 0]),
    );
    await app.find(/too large for a link/);
    await app.reload();
    await eventually(async () => assertNear(await app.pixel(0.7, 0.3), [255, 0, 0], 1));
    assert.ok(app.page.url().endsWith("#too-large"));
  });

  test("a damaged or oversized link gets a message and the default look", async (t) => {
    const app = await openPlayground(newTab, t, linkTo([GLOW]).slice(0, -9));
    await app.find(/default look.*damaged/);
    assert.ok((await app.find("Cinema look")).isOn);
    await app.page.goto(`/${linkTo([])}`);
    await eventually(async () => assert.ok((await app.find("Empty look")).isOn));
    await app.page.goto(`/#look=${"A".repeat(40_000)}`);
    await app.find(/default look.*the most is 32768/);
    assert.ok((await app.find("Cinema look")).isOn);
  });

  test("a text file gets a red message, a photograph opens, and the wipe shows on white", async (t) => {
    const app = await openPlayground(newTab, t, linkTo([]), EVERY_PIXEL);
    await app.drop("notes.txt", "milk, eggs");
    const { box } = await app.find(/^Cannot open notes\.txt: it is not an image/);
    const { at, height } = await app.screenshot("error");
    assert.ok(box.y + box.height < height);
    assertNear(at(Math.round(box.x) - 3, Math.round(box.y) + 3), [150, 28, 28], 2);

    await app.drop("notes.png", "milk, eggs");
    assert.doesNotMatch((await app.find(/^Cannot open notes\.png: it is not an image/)).name, /Radiance/);

    await app.drop(
      "photo.png",
      encode(4032, 3024, () => [255, 255, 255]),
    );
    await app.find(/^4032×3024/);
    const picture = await app.picture();
    const row = Array.from({ length: picture.width }, (_, x) => picture.at(x, 100)[0]);
    assert.ok(row.filter((code) => code < 100).length >= 2 && row.filter((code) => code < 254).length <= 5);
  });

  test("copying tells the truth", IN_CHROMIUM, async (t) => {
    const app = await openPlayground(newTab, t, linkTo([GLOW]), WITH_CLIPBOARD);
    const clipboard = () => app.page.evaluate(() => navigator.clipboard.readText());
    await app.click("Dirty lens");
    await app.click("Copy link");
    await app.find("Copied the link.");
    await eventually(async () => assert.equal(await clipboard(), app.page.url()));
    await app.click("Copy as Rust");
    await app.find("Copied the code.");
    const code = await clipboard();
    assert.match(code, /radius: 12\.0,[^]*set_lens_dirt/);
    await app.screenshot("code");
    await app.click("Close");

    await app.page.context().clearPermissions();
    await app.page.context().grantPermissions([]);
    await app.click("Copy as Rust");
    await app.find(/^The clipboard refused the code/);
    assert.deepEqual(await app.all("Copied the code."), []);
    assert.equal((await app.download("Save look.rs")).toString(), code);
  });

  test("on a phone the picture is above the controls, and they fit", async (t) => {
    const effects = [
      { effect: "bloom", preset: "anamorphic", limit: 10 },
      { effect: "grade" },
      { effect: "crt" },
    ];
    const app = await openPlayground(newTab, t, linkTo(effects), {
      ...EVERY_PIXEL,
      viewport: { width: 390, height: 720 },
    });
    for (const [width, height] of [
      [390, 720],
      [320, 600],
    ]) {
      await app.page.setViewportSize({ width, height });
      await eventually(async () =>
        assert.ok(Math.abs((await app.find("The picture")).box.width - width) <= 2),
      );
      const [picture, save] = [(await app.find("The picture")).box, (await app.find("Save")).box];
      assert.ok(picture.y <= 1 && picture.height >= 0.55 * width && save.y >= picture.height);
      assert.deepEqual(
        (await app.all(/./)).filter(({ box }) => box.x < 0 || box.x + box.width > width),
        [],
      );
      await app.screenshot(`phone-${width}`);
    }
    await app.click("Strength", 0.99);
    await eventually(async () => assert.equal((await app.effects())[0].strength, 5));
  });
});
