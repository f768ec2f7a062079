// The built playground in headless Chromium, on both backends. Screenshots go to out/.
// CHROMIUM names the browser, if it is not `chromium` on the PATH.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import test from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";
import sirv from "sirv";

const here = fileURLToPath(new URL(".", import.meta.url));
const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim();

// Without these flags a headless browser has no WebGPU, and the playground falls back to WebGL2.
const BACKENDS = {
  Gl: [],
  BrowserWebGpu: ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-angle=swiftshader"],
};

// Places in a 1280x720 page: the strength slider, and beside the title's letters on each side of the wipe.
const STRENGTH = { y: 172, zero: 37, high: 140 };
const BESIDE = { before: [488, 360], after: [1110, 360] };

for (const [backend, args] of Object.entries(BACKENDS)) {
  test(`the glow follows its slider on ${backend}`, { timeout: 300_000 }, async (t) => {
    const server = createServer(sirv(here)).listen(0, "127.0.0.1");
    t.after(() => server.close());
    await once(server, "listening");
    const browser = await chromium.launch({ executablePath, args });
    t.after(() => browser.close());

    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => {
      // Browsers report GPU validation errors as warnings.
      if (message.type() === "error" || /invalid|error/i.test(message.text())) errors.push(message.text());
    });
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    await page.waitForFunction(() => document.title.includes("("), null, { timeout: 120_000 });
    assert.equal(await page.title(), `wgpu-bloom playground (${backend})`);

    // Waits until the red beside the letters passes a test, and returns it.
    async function settle(name, isRight) {
      let red;
      for (let tries = 0; tries < 60; tries++) {
        const shot = PNG.sync.read(await page.screenshot({ path: `${here}../../../out/playground-${backend}-${name}.png` }));
        const at = ([x, y]) => shot.data[4 * (y * shot.width + x)];
        red = { before: at(BESIDE.before), after: at(BESIDE.after) };
        if (isRight(red)) return red;
        await page.waitForTimeout(250);
      }
      assert.fail(`${name}: ${JSON.stringify(red)} ${errors}`);
    }
    const slide = (x) => page.mouse.click(x, STRENGTH.y, { delay: 200 });

    const first = await settle("start", (red) => red.after > 70 && red.before < 30);
    await slide(STRENGTH.high);
    await settle("strong", (red) => red.after > first.after + 20 && red.before === first.before);
    await slide(STRENGTH.zero);
    await settle("off", (red) => red.after < 40);

    await page.evaluate(async () => {
      const canvas = new OffscreenCanvas(96, 72);
      Object.assign(canvas.getContext("2d"), { fillStyle: "rgb(150 0 0)" }).fillRect(0, 0, 96, 72);
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([await canvas.convertToBlob()], "red.png"));
      document.querySelector("canvas").dispatchEvent(new DragEvent("drop", { dataTransfer }));
    });
    await settle("dropped", (red) => red.before === 150 && red.after === 150);
    assert.deepEqual(errors, []);
  });
}
