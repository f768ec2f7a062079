// The library itself on a canvas, through checks/lib.rs. Each picture is read from a screenshot, so
// it is what the user would see.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { BACKENDS, ROOT, assertNear, cube, useBrowser } from "./browser.js";
import { BACKGROUND, code, eachPixel, openRig } from "./rig.js";

const grey = (light) => Array(3).fill(code(light));
const flat = (light) => () => [light, light, light, 1];
const custom = (wgsl, params) => ({ effect: "custom", wgsl, params });
const example = (name) => readFileSync(`${ROOT}examples/effects/${name}.wgsl`, "utf8");

for (const [backend, args] of Object.entries(BACKENDS)) {
  describe(`the library on ${backend}`, () => {
    const newTab = useBrowser(args);

    const start = (t) => openRig(newTab, t, backend);

    test("a float canvas on Auto shows middle grey as 118", async (t) => {
      const { draw } = await start(t);
      eachPixel(await draw([], [4, 4], flat(0.18), "Float"), (pixel) =>
        assertNear(pixel, [118, 118, 118], 0),
      );
    });

    test("the depth fog gives its formula", async (t) => {
      const { draw } = await start(t);
      const picture = await draw([custom(example("fog"), { color: 0 })], [16, 4], flat(1));
      eachPixel(picture, (pixel, x, y) => {
        const [u, v] = [(x + 0.5) / 16, (y + 0.5) / 4];
        const distance = Math.hypot(2 * u - 1, 1 - 2 * v, 1) / (1 - 0.95 * u);
        assertNear(pixel, grey(Math.exp(-0.1 * distance)), 1, `at ${x}, ${y}`);
      });
    });

    test("an effect may read a depth texture of its own", async (t) => {
      const { draw } = await start(t);
      const wgsl = `var depth: texture_depth_2d;
        fn effect(uv: vec2f) -> vec4f { return vec4f(vec3f(textureLoad(depth, vec2i(uv * vec2f(16, 4)), 0)), 1.0); }`;
      eachPixel(await draw([custom(wgsl)], [16, 4], flat(1)), (pixel, x) =>
        assertNear(pixel, grey((x + 0.5) / 16), 1, `at ${x}`),
      );
    });

    test("a lens blurs stripes but at its focus, a shutter blurs them all, and trails leave them", async (t) => {
      const { draw } = await start(t);
      const stripes = (x) => flat(x % 2)();
      // The wall runs from 1 metre on the left to 20 on the right, and column 33 is at 1 / 0.503.
      const lens = { effect: "depth-of-field", focus: 1.989, blur: 10, reference_height: "none" };
      for (const [effect, atFocus, elsewhere] of [
        [lens, 1, 0.5],
        [{ effect: "motion-blur", shutter: 1 }, 0.5, 0.5],
        [{ effect: "trails" }, 1, 1],
      ]) {
        const { at } = await draw([effect], [64, 48], stripes);
        assertNear(at(33, 24), grey(atFocus), 3, effect.effect);
        for (const x of [19, 47]) assertNear(at(x, 24), grey(elsewhere), 3, `${effect.effect} at ${x}`);
      }
    });

    test("the 3D lookup gives its formula", async (t) => {
      const { draw } = await start(t);
      const light = (x, y) => [x / 15, y / 7, ((5 * x + 3 * y) % 11) / 10];
      const picture = await draw([custom(example("lookup"))], [16, 8], (x, y) => [...light(x, y), 1]);
      eachPixel(picture, (pixel, x, y) => {
        const [red, green, blue] = light(x, y).map(code);
        assertNear(pixel, [blue, 255 - red, green], 1.5, `at ${x}, ${y}`);
      });
    });

    test("a derivative may follow a return", async (t) => {
      const { draw } = await start(t);
      const body = "{ if uv.x < 0.5 { return vec4f(1.0); } return vec4f(vec3f(dpdx(uv.x)), 1.0); }";
      const attributes = [
        "",
        "@diagnostic(off, derivative_uniformity)",
        "diagnostic(error, derivative_uniformity);",
      ];
      for (const [index, before] of attributes.entries()) {
        // Each has its own width, so that the last one's picture cannot pass for it.
        const width = 8 << index;
        const { at } = await draw(
          [custom(`${before} fn effect(uv: vec2f) -> vec4f ${body}`)],
          [width, 2],
          flat(0.5),
        );
        assertNear([...at(0, 0), ...at(width - 2, 0)], [...grey(1), ...grey(1 / width)], 1, before);
      }
    });

    const terms = Array(225).fill("c * 0.004").join(" + ");
    // Chromium's compilers stop at about 120, so in a browser the library refuses more than this.
    const branches = Array.from(
      { length: 80 },
      (_, i) => ` else if c.x == ${i}.25 { return c * ${i}.0 / 20.0; }`,
    );
    for (const [name, body, light] of [
      ["a sum of 225 terms", `return (${terms}) / 4.0;`, 2.025 / 4],
      ["a chain of 80 `else if`s", `if c.x < 0.0 { return c; }${branches.join("")} return c;`, 0.225],
    ]) {
      test(`${name} draws`, async (t) => {
        const { draw } = await start(t);
        const wgsl = `fn shade(c: vec4f) -> vec4f { ${body} }
          fn effect(uv: vec2f) -> vec4f { return vec4f(shade(input(uv)).rgb, 1.0); }`;
        assertNear((await draw([custom(wgsl)], [2, 2], flat(2.25))).at(0, 0), grey(light), 1);
      });
    }

    test("the cinema look draws, and a .cube after it turns its channels", async (t) => {
      const { page, draw } = await start(t);
      const { effects } = JSON.parse(await page.evaluate(() => checks.Rig.look("cinema")));
      const scene = (x, y) => (Math.hypot(x - 60, y - 40) < 2 ? [900, 600, 300, 1] : [0.04, 0.06, 0.1, 1]);
      const plain = await draw(effects, [160, 90], scene);
      const [lamp, near, far] = [plain.at(60, 40), plain.at(60, 46), plain.at(130, 60)];
      assert.ok(Math.min(...lamp) > 235 && near[0] > far[0] + 40, `${lamp}, ${near} and ${far}`);
      assert.ok(far[0] > 20 && far[2] > far[0] + 10 && far[2] < 200, `${far}`);

      const lut = { effect: "lut", cube: cube(5, (red, green, blue) => [blue, 1 - red, green]) };
      eachPixel(await draw([...effects, lut], [160, 90], scene), (pixel, x, y) => {
        const [red, green, blue] = plain.at(x, y);
        assertNear(pixel, [blue, 255 - red, green], 2, `at ${x}, ${y}`);
      });
    });

    test("a glow with CoverGlow covers the page behind it", async (t) => {
      const { draw } = await start(t);
      const bloom = {
        effect: "bloom",
        kernel: "gaussian",
        radius: 8,
        threshold: 0,
        strength: 1,
        alpha: "cover-glow",
      };
      const { at } = await draw(
        [bloom],
        [128, 8],
        (x) => (x < 40 ? [1, 0, 0, 1] : [0, 0, 0, 0]),
        "Transparent",
      );
      assertNear(at(10, 4), [255, 0, 0], 1, "the light");
      assertNear(at(120, 4), BACKGROUND, 1, "far from it");
      // A Gaussian's tail, from 1.06 σ on.
      const [red, green, blue] = at(48, 4);
      assertNear([red], [code(0.144)], 6, "the glow");
      assertNear([green, blue], [0, 255 - red], 2, "the page through the glow");
    });
  });
}
