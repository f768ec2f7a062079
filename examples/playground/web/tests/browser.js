// A browser on each backend, and the playground's files on a local server.
// The browser is Chromium's headless shell, which opens a tab with less work than the whole of Chromium does.
// CHROMIUM names another build, and FIREFOX names a Firefox to use instead.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";
import { PNG } from "pngjs";
import sirv from "sirv";

export const ROOT = fileURLToPath(new URL("../../../..", import.meta.url));
const WEB = fileURLToPath(new URL("..", import.meta.url));
export const { CHROMIUM = "chromium-headless-shell", FIREFOX } = process.env;
const executablePath = execFileSync("which", [FIREFOX ?? CHROMIUM])
  .toString()
  .trim();

// For a test that needs Chromium's flags, permissions or protocol.
export const IN_CHROMIUM = { skip: Boolean(FIREFOX) };

const server = createServer(sirv(WEB)).listen(0, "127.0.0.1");
await once(server, "listening");
const downloads = mkdtempSync(join(tmpdir(), "playground-downloads-"));
const browsers = new Map();

after(async () => {
  await Promise.allSettled([...browsers.values()].map(async (browser) => (await browser).close()));
  server.close();
  rmSync(downloads, { recursive: true, force: true });
});

// A tab's emulated density does not reach a canvas's size in pixels, so the whole browser is given the density.
// Firefox has no WebGL without a display. Playwright can drive a stock one only up to its version 1.64:
// later ones send a command that Firefox ESR lacks.
function launch(args, density) {
  const options = { executablePath, downloadsPath: downloads };
  if (!FIREFOX) return chromium.launch({ ...options, args: [...args, `--force-device-scale-factor=${density}`] });
  const firefoxUserPrefs = { "ui.prefersReducedMotion": 1, "layout.css.devPixelsPerPx": String(density) };
  return firefox.launch({ ...options, channel: "moz-firefox", headless: false, firefoxUserPrefs });
}

// A browser is slow to start, so the tests that need the same kind share one. Each tab has storage of its own.
function browserWith(args, density) {
  const kind = JSON.stringify([FIREFOX ? [] : args, density]);
  if (!browsers.has(kind)) browsers.set(kind, launch(args, density));
  return browsers.get(kind);
}

// Without these flags a headless browser has no WebGPU, and wgpu falls back to WebGL2.
export const WEBGPU = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
];

// Firefox ESR has no WebGPU on Linux.
export const BACKENDS = {
  Gl: [],
  ...(!FIREFOX && { BrowserWebGpu: WEBGPU }),
};

// For the tests of the controls, which any driver can serve. Given a display, Chromium then draws with the
// machine's own driver. Even Mesa's software one is twice as fast as SwiftShader, which Chromium uses otherwise.
export const FASTEST_DRIVER = ["--enable-gpu", "--ignore-gpu-blocklist"];

// Gives a function that opens a tab in a browser with these flags. `density` is the pixels that a CSS pixel spans.
// The test fails if the console has an error, unless it has taken that out of `errors`.
export function useBrowser(args) {
  return async (t, { density = 1, ...options } = {}) => {
    const browser = await browserWith(args, density);
    const baseURL = `http://127.0.0.1:${server.address().port}`;
    const page = await browser.newPage({ baseURL, deviceScaleFactor: density, ...options });
    page.setDefaultTimeout(Number(process.env.PATIENCE ?? 120_000));
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => {
      // Browsers report GPU validation errors as warnings.
      if (message.type() === "error" || /invalid|error/i.test(message.text())) errors.push(message.text());
    });
    t.after(async () => {
      await page.close();
      assert.deepEqual(errors, []);
    });
    return { page, errors, downloads };
  };
}

// An image, from the bytes of a PNG.
export function decode(bytes) {
  const { width, height, data } = PNG.sync.read(bytes);
  return {
    width,
    height,
    data,
    at: (x, y) => [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)],
  };
}

// The bytes of a PNG, from a function that gives each pixel's codes.
export function encode(width, height, pixel) {
  const png = new PNG({ width, height });
  for (let i = 0; i < width * height; i++)
    png.data.set([...pixel(i % width, Math.floor(i / width)), 255], 4 * i);
  return PNG.sync.write(png, { filterType: 0, deflateLevel: 1 });
}

export const flat = (codes) => encode(96, 54, () => codes);

export function assertNear(codes, expected, tolerance, what = "") {
  assert.equal(codes.length, expected.length, `${what}: ${codes} has too few or too many numbers`);
  const isNear = codes.every((code, i) => Math.abs(code - expected[i]) <= tolerance);
  assert.ok(isNear, `${what}: ${codes} is not within ${tolerance} of ${expected.map(Math.round)}`);
}

// A .cube table of `size` entries a side, from a function of red, green and blue.
export function cube(size, entry) {
  const place = (i) => [i, i / size, i / size ** 2].map((n) => (Math.floor(n) % size) / (size - 1));
  const lines = Array.from({ length: size ** 3 }, (_, i) =>
    entry(...place(i))
      .map((c) => c.toFixed(6))
      .join(" "),
  );
  return `LUT_3D_SIZE ${size}\n${lines.join("\n")}\n`;
}
