// Draws with the library alone, through checks/lib.rs, and reads the canvas back.

import assert from "node:assert/strict";
import { decode } from "./browser.js";

export const BACKGROUND = [0, 0, 255];
export const code = (light) =>
  255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055);
export const light = (code) => (code <= 10.31 ? code / 255 / 12.92 : ((code / 255 + 0.055) / 1.055) ** 2.4);

export function eachPixel({ width, height, at }, check) {
  for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) check(at(x, y), x, y);
}

export async function openRig(newTab, t, backend) {
  const { page } = await newTab(t, { viewport: { width: 768, height: 432 } });
  const body = `<link rel="icon" href="data:,"><body style="margin: 0; background: rgb(${BACKGROUND})"><canvas>`;
  await page.route("/", (route) => route.fulfill({ contentType: "text/html", body }));
  await page.goto("/");
  const found = await page.evaluate(async () => {
    window.checks = await import("/checks/checks.js");
    await checks.default();
    window.rig = await checks.Rig.on(document.querySelector("canvas"));
    return rig.backend();
  });
  assert.equal(found, backend);

  // The scene for `show`, from a function that gives each pixel's linear RGBA.
  async function upload([width, height], pixel) {
    const rgba = Array.from({ length: width * height }, (_, i) => pixel(i % width, Math.floor(i / width)));
    await page.evaluate(
      ([width, json]) => void (window.scene = rig.upload(width, JSON.parse(json).flat())),
      [width, JSON.stringify(rgba)],
    );
  }

  // Draws `window.scene`. A screenshot stops at white, so an HDR canvas is copied instead, and its codes pass 255.
  async function show(effects, [width, height], surface = "Bytes", scaling = "linear") {
    const copied = await page.evaluate(
      ([look, size, scaling, surface]) => {
        rig.draw(look, scene, size, scaling, checks.Surface[surface]);
        if (surface !== "Hdr") return;
        const copy = new OffscreenCanvas(...size).getContext("2d", { colorType: "float16" });
        copy.drawImage(document.querySelector("canvas"), 0, 0);
        return copy.getImageData(0, 0, ...size, { pixelFormat: "rgba-float16" }).data.join();
      },
      [JSON.stringify({ effects }), [width, height], scaling, surface],
    );
    if (!copied) return decode(await page.screenshot({ clip: { x: 0, y: 0, width, height } }));
    const data = copied.split(",").map((channel) => Math.round(255 * channel));
    return { width, height, at: (x, y) => data.slice(4 * (y * width + x), 4 * (y * width + x) + 3) };
  }

  async function draw(effects, size, pixel, surface) {
    await upload(size, pixel);
    return show(effects, size, surface);
  }
  return { page, upload, show, draw };
}
