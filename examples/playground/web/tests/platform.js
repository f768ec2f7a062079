// What the browser does to the playground: a lost context, a failed download, no GPU, an HDR display.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { BACKENDS, FIREFOX, IN_CHROMIUM, WEBGPU, assertNear, flat, useBrowser } from "./browser.js";
import { eventually, linkTo, openPlayground, painter } from "./driver.js";

for (const [backend, args] of Object.entries(BACKENDS)) {
  describe(`the page on ${backend}`, () => {
    const newTab = useBrowser(args);

    test("it recovers from a lost context, with its look and its image", async (t) => {
      const prepare = (page) =>
        page.addInitScript(() => {
          const { requestDevice } = window.GPUAdapter?.prototype ?? {};
          if (!requestDevice) return;
          GPUAdapter.prototype.requestDevice = async function (options) {
            return (window.device = await requestDevice.call(this, options));
          };
        });
      const app = await openPlayground(newTab, t, linkTo([{ effect: "exposure", stops: 1 }]), { prepare });
      await app.drop("red.png", flat([100, 0, 0]));
      await eventually(async () => assertNear(await app.pixel(0.7, 0.3), [138, 0, 0], 1));
      await app.click("Animate");

      await app.page.evaluate(() => {
        const gl = document.getElementById("playground").getContext("webgl2");
        gl ? gl.getExtension("WEBGL_lose_context").loseContext() : device.destroy();
      });
      await app.find(/lost its graphics context, so the playground restarted/);
      // A frame may have begun before the browser told of the loss, and failed.
      app.errors.length = 0;
      await eventually(async () => assertNear(await app.pixel(0.7, 0.3), [138, 0, 0], 1));
      await app.click("Remove Exposure");
      await eventually(async () => assertNear(await app.pixel(0.7, 0.3), [100, 0, 0], 1));
    });
  });
}

describe("the page", () => {
  const newTab = useBrowser(BACKENDS.Gl);

  test("it restarts after a panic", async (t) => {
    const app = await openPlayground(newTab, t, linkTo([{ effect: "fade", amount: 1, color: [0, 1, 0] }]));
    await app.click("Animate");
    await app.page.evaluate(
      () => void (document.getElementById("playground").getContext("webgl2").createBuffer = () => null),
    );
    await app.find(/^Something went wrong.*restarted/);
    assert.match(app.errors.splice(0).join(), /panicked/);
    await eventually(async () => assertNear(await app.pixel(0.7, 0.3), [0, 255, 0], 1));
  });

  test("WGSL that was running at a restart is stopped, since it may be the cause", async (t) => {
    const app = await openPlayground(
      newTab,
      t,
      linkTo([{ effect: "custom", wgsl: painter("0.0, 1.0, 0.0") }]),
    );
    await app.open("red.png", flat([100, 0, 0]));
    await app.click("Run this WGSL");
    await app.shows([0, 255, 0]);
    await app.page.evaluate(() =>
      document
        .getElementById("playground")
        .getContext("webgl2")
        .getExtension("WEBGL_lose_context")
        .loseContext(),
    );
    await app.find(/was running when the playground had to restart/);
    app.errors.length = 0;
    await app.shows([100, 0, 0]);
    await app.reload();
    await app.click("Run this WGSL");
    await app.shows([0, 255, 0]);
  });

  test("a slow or failed download is a line of text", async (t) => {
    const { page, errors } = await newTab(t);
    const route = new Promise((resolve) => page.route("**/*.wasm", resolve));
    await page.goto("/");
    await page.getByText("Loading the playground").waitFor();
    await (await route).abort();
    await page.getByText("could not be downloaded").waitFor();
    assert.match(errors.splice(0).join(), FIREFOX ? /^Error$/ : /Failed to load resource/);
  });
});

describe("the playground with no GPU", IN_CHROMIUM, () => {
  const newTab = useBrowser(["--disable-3d-apis"]);

  test("it says what it needs", async (t) => {
    const { page, errors } = await newTab(t);
    await page.goto("/");
    await page.getByText("needs WebGPU").waitFor();
    assert.doesNotMatch(await page.innerText("body"), /JsValue|wgpu/);
    assert.doesNotMatch(errors.splice(0).join(), /panic/);
  });
});

describe("the playground on an HDR display", IN_CHROMIUM, () => {
  const newTab = useBrowser([...WEBGPU, "--force-color-profile=scrgb-linear"]);

  test("highlights rise to the peak, on a canvas of extended range", async (t) => {
    const white = [
      { effect: "exposure", stops: 8 },
      { effect: "tone-map", curve: "reinhard" },
    ];
    const app = await openPlayground(newTab, t, linkTo(white));
    await app.drop("white.png", flat([255, 255, 255]));
    await app.click("Animate");
    // In units of paper white. A canvas can be read only in the frame that draws it.
    const light = () =>
      app.page.evaluate(async () => {
        await new Promise(requestAnimationFrame);
        const canvas = document.getElementById("hdr");
        const copy = new OffscreenCanvas(1, 1).getContext("2d", { colorType: "float16" });
        copy.drawImage(canvas, canvas.width - 9, 9, 1, 1, 0, 0, 1, 1);
        const [code] = copy.getImageData(0, 0, 1, 1, { pixelFormat: "rgba-float16" }).data;
        return ((code + 0.055) / 1.055) ** 2.4;
      });
    await eventually(async () => assertNear([await light()], [600 / 203], 0.06));
    const mode = () =>
      document.getElementById("hdr").getContext("webgpu").getConfiguration().toneMapping.mode;
    assert.equal(await app.page.evaluate(mode), "extended");
    await app.setNumber("Peak", "1015");
    await eventually(async () => assertNear([await light()], [5], 0.12));

    // The canvas shows through egui's, and the wipe over it still takes the pointer.
    await app.click("Animate");
    await app.drop("grey.png", flat([10, 10, 10]));
    await eventually(async () => assert.ok((await app.pixel(0.7, 0.3))[0] > 150));
    await app.click("The picture", 0.9);
    await eventually(async () => assert.ok((await app.pixel(0.7, 0.3))[0] < 20));
  });
});
