// The library's clean edges on each kind of canvas: anti-aliasing, multisampled scenes, Lanczos and sharpening.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { BACKENDS, assertNear, useBrowser } from "./browser.js";
import { code, eachPixel, light, openRig } from "./rig.js";

const ANTI_ALIAS = { effect: "anti-alias" };
const REINHARD = { effect: "tone-map", curve: "reinhard" };
const fromCodes = (codes) => [...codes.map(light), 1];
const grey = (code) => fromCodes([code, code, code]);

// The root mean square of a picture's difference from some linear RGBA, in codes.
function error(picture, truth) {
  let sum = 0;
  eachPixel(picture, (codes, x, y) => {
    const right = truth(x, y);
    codes.forEach((own, channel) => (sum += (own - code(right[channel])) ** 2));
  });
  return Math.sqrt(sum / (3 * picture.width * picture.height));
}

// The mean light of each square of so many pixels a side.
const shrunk = (picture, by) => (x, y) => {
  const mean = [0, 0, 0, 1];
  for (let i = 0; i < by * by; i++) {
    const codes = picture.at(by * x + (i % by), by * y + Math.floor(i / by));
    codes.forEach((own, channel) => (mean[channel] += light(own) / by ** 2));
  }
  return mean;
};

for (const [backend, args] of Object.entries(BACKENDS)) {
  describe(`edges on ${backend}`, () => {
    const newTab = useBrowser(args);
    const start = (t) => openRig(newTab, t, backend);

    for (const surface of backend === "Gl" ? ["Bytes", "Float"] : ["Bytes", "Float", "Hdr"]) {
      test(`${surface}: anti-aliasing comes nearer to 64 samples a pixel`, async (t) => {
        const { page, upload, show } = await start(t);
        const size = [240, 135];
        for (const seed of [1, 2, 3]) {
          const both = await page.evaluate((args) => checks.Rig.triangles(...args).join(), [...size, seed]);
          const numbers = both.split(",").map(Number);
          const [jagged, truth] = [0, size[1]].map((top) => (x, y) => {
            const start = 4 * ((top + y) * size[0] + x);
            return numbers.slice(start, start + 4);
          });
          await upload(size, jagged);
          const [plain, smoothed] = [await show([], size, surface), await show([ANTI_ALIAS], size, surface)];
          const ratio = error(smoothed, truth) / error(plain, truth);
          t.diagnostic(`${ratio.toFixed(3)} of the error with none`);
          assert.ok(ratio <= 0.58);
        }
      });

      test(`${surface}: anti-aliasing leaves boxes, gradients and stripes as they are`, async (t) => {
        const { draw } = await start(t);
        const boxes = (x, y) => {
          const [column, row] = [x >> 5, Math.floor(y / 30)];
          const isInside = (x + 30) % 32 < 6 + 5 * column && (y + 28) % 30 < 6 + 9 * row;
          return isInside ? [60 * column, 250 - 100 * row, (90 * (column + row)) % 256] : [51, 51, 51];
        };
        const gradient = (x, y) => [x, y, x + y];
        const stripes = (x) => Array(3).fill(255 * (Math.floor(x / 3) % 2));
        for (const codes of [boxes, gradient, stripes]) {
          const picture = await draw([ANTI_ALIAS], [160, 90], (x, y) => fromCodes(codes(x, y)), surface);
          eachPixel(picture, (pixel, x, y) =>
            assertNear(pixel, codes(x, y), 0, `${codes.name} at ${x}, ${y}`),
          );
        }
      });

      async function openResolver(t) {
        const { page, show } = await start(t);
        return async (effects, samples, x) => {
          await page.evaluate((samples) => void (window.scene = rig.multisampled(samples)), samples);
          return light((await show(effects, [33, 33], surface)).at(x, 16)[1]);
        };
      }

      test(`${surface}: a multisampled edge is resolved as if after the curve`, async (t) => {
        const resolved = await openResolver(t);
        const edge = await resolved([REINHARD], [0, 0, 16, 16], 16);
        t.diagnostic(`the edge is ${edge.toFixed(3)}`);
        if (surface !== "Hdr") {
          // WebGL2 cannot read samples, so there the hardware takes their plain mean.
          return assertNear([edge], [backend === "Gl" ? 0.89 : 0.47], 0.03);
        }
        // Here the curve rises past white, so the edge is measured against the whole light.
        const whole = await resolved([REINHARD], [16, 16, 16, 16], 16);
        assert.ok(whole > 2, `${whole}`);
        assertNear([edge / whole], [0.5], 0.03);
      });

      test(`${surface}: one sample glows by its share of its pixel, and a bad one does no harm`, async (t) => {
        const resolved = await openResolver(t);
        const look = [
          { effect: "bloom", kernel: "gaussian", radius: 3, threshold: 0, strength: 1 },
          REINHARD,
        ];
        const all = await resolved(look, [100, 100, 100, 100], 22);
        assert.ok(all > 0.1, `${all}`);
        assertNear([(await resolved(look, [400, 0, 0, 0], 22)) / all], [1], 0.03, "the glow");

        // A canvas shows a NaN as black or white, so this turns whatever is finite to green.
        const wgsl = `fn effect(uv: vec2f) -> vec4f {
          let exponents = bitcast<vec4u>(input(uv)) & vec4u(0x7f800000u);
          return vec4f(0.0, f32(all(exponents != vec4u(0x7f800000u))), 0.0, 1.0);
        }`;
        for (const bad of [NaN, Infinity, -Infinity]) {
          for (const x of [16, 20]) {
            const green = await resolved([...look, { effect: "custom", wgsl }], [bad, 1, 0, 0], x);
            assertNear([green], [1], 0.01, `${bad} at ${x}`);
          }
        }
      });

      test(`${surface}: Lanczos is nearer the full-size picture than Linear`, async (t) => {
        const { page, upload, show } = await start(t);
        await page.evaluate(() => void (window.scene = rig.villa(768, 432)));
        const natural = JSON.parse(await page.evaluate(() => checks.Rig.look("natural"))).effects;
        const large = await show(natural, [768, 432]);
        for (const [by, least] of [
          [3, 0.6],
          [4, 1],
        ]) {
          await upload([768 / by, 432 / by], shrunk(large, by));
          const errorOf = async (scaling) =>
            error(await show([], [384, 216], surface, scaling), shrunk(large, 2));
          const decibels = 20 * Math.log10((await errorOf("linear")) / (await errorOf("lanczos")));
          t.diagnostic(`${decibels.toFixed(2)} dB from 2/${by} of the size`);
          assert.ok(decibels >= least);
        }
      });

      test(`${surface}: Lanczos does not ring at a hard edge`, async (t) => {
        const { upload, show } = await start(t);
        const [dark, bright] = [63, surface === "Hdr" ? 400 : 203];
        await upload([24, 16], (x, y) => grey(x + (y >> 2) < 12 ? dark : bright));
        const [linear, lanczos] = [
          await show([], [61, 40], surface),
          await show([], [61, 40], surface, "lanczos"),
        ];
        let changed = 0;
        eachPixel(lanczos, ([own], x, y) => {
          assert.ok(own >= dark - 1 && own <= bright + 1, `${own} at ${x}, ${y}`);
          changed += own !== linear.at(x, y)[0];
        });
        assert.ok(changed > 40);
        assertNear(lanczos.at(60, 0), [bright, bright, bright], 1);
      });

      test(`${surface}: sharpening steepens a soft edge, and never clips`, async (t) => {
        const { draw } = await start(t);
        async function sharpened(strength, codes) {
          const effects = [{ effect: "sharpen", strength }];
          const { at } = await draw(effects, [codes.length, 3], (x) => grey(codes[x]), surface);
          return codes.map((_, x) => at(x, 1)[1]);
        }
        const soft = [60, 60, 70, 100, 150, 180, 190, 190];
        assert.deepEqual(await sharpened(0, soft), soft);
        assert.deepEqual(await sharpened(1, [93, 93, 93]), [93, 93, 93]);
        const steeper = await sharpened(1, soft);
        assert.ok(steeper[4] - steeper[3] > 60, `${steeper}`);
        const peak = Math.round(code(surface === "Hdr" ? 4 : 1));
        const hard = await sharpened(1, [8, 8, peak - 8, peak - 8]);
        assert.ok(
          hard.every((code) => code > 0 && code < peak),
          `${hard}`,
        );
      });
    }
  });
}
