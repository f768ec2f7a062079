// Downloads the playground, starts it, and starts it again if the GPU goes away.
// `page` is what src/host/web.rs calls.

import * as kept from "./kept.js";

const MOST_RESTARTS_A_MINUTE = 3;

const say = (text) => (document.getElementById("status").textContent = text);

let compiled;
let running;
const restarts = [];

async function download() {
  const response = await fetch("pkg/playground_bg.wasm");
  if (!response.ok) throw new Error(response.statusText);
  const chunks = [];
  let bytes = 0;
  for (let reader = response.body.getReader(), part; !(part = await reader.read()).done;) {
    chunks.push(part.value);
    say(`Loading the playground… ${((bytes += part.value.length) / 1e6).toFixed(1)} MB`);
  }
  return WebAssembly.compile(await new Blob(chunks).arrayBuffer());
}

// Each start has a new canvas and a new instance, since neither outlives a lost context or a panic.
async function start(news) {
  let playground;
  try {
    [compiled] = await Promise.all([compiled ?? download(), kept.loaded]);
    playground = await import(`./pkg/playground.js?${restarts.length}`);
    await playground.default({ module_or_path: compiled });
  } catch (error) {
    console.warn(error);
    return say("The playground could not be downloaded. Reload to try again.");
  }

  const canvas = Object.assign(document.createElement("canvas"), { id: "playground" });
  document.body.append(canvas);
  const own = (running = { canvas });
  const deviceLost = () => own === running && restart("The browser lost its graphics context");
  canvas.addEventListener("webglcontextlost", deviceLost);
  const connect = (app, backend) => {
    own.app = app;
    document.title = `wgpu-bloom playground (${backend})`;
  };
  try {
    await playground.start(canvas, Object.assign(Object.create(page), { deviceLost, connect }));
  } catch (error) {
    console.warn(error);
    if (own !== running) return;
    running = undefined;
    return say(
      "The playground needs WebGPU, or WebGL2 with float textures, and this browser offers neither. " +
        "Switch on its hardware acceleration, or try another browser.",
    );
  }
  if (own !== running) return;
  say("");
  if (news) own.app.report(news);
}

function restart(cause) {
  const { app, canvas } = running;
  running = undefined;
  say(`${cause}. Restarting…`);
  // The old instance may be in the middle of a call.
  setTimeout(() => {
    try {
      app?.stop();
    } catch {
      // Freeing what a lost context held may fail, and need not work.
    }
    canvas.remove();
    document.querySelector("[data-egui-embedded-view-container]")?.remove();
    restarts.push(Date.now());
    const recent = restarts.filter((time) => time > Date.now() - 60_000).length;
    if (recent > MOST_RESTARTS_A_MINUTE) return say(`${cause}, again. Reload to try once more.`);
    // A browser needs a moment to bring its GPU back.
    setTimeout(() => start(`${cause}, so the playground restarted where you were.`), 500 * recent);
  });
}

async function open(files) {
  for (const file of files) {
    try {
      const bytes = new Uint8Array(await file.arrayBuffer());
      running?.app?.openFile(file.name, bytes);
    } catch (error) {
      running?.app?.report(`Cannot open ${file.name}: ${error.message}`);
    }
  }
}

const reportUnkept = (what) => (error) =>
  running?.app?.reportRisk(
    `${what} will not outlast a reload, since the browser did not keep it: ${error.message}`,
  );

const page = {
  get link() {
    return location.hash.slice(1);
  },
  get keptRecord() {
    return kept.record;
  },
  get isRestart() {
    return restarts.length > 0;
  },
  isForFingers: matchMedia("(pointer: coarse)").matches,
  prefersStill: matchMedia("(prefers-reduced-motion: reduce)").matches,
  // The browser tests define this.
  wantsControls: "controls" in window,
  listControls: (json) => (window.controls = JSON.parse(json)),

  addressOf: (link) => new URL(`#${link}`, location).href,
  setAddress(link) {
    try {
      history.replaceState(history.state, "", `#${link}`);
    } catch (error) {
      running?.app?.report(`The browser did not put this look in the address: ${error.message}`);
    }
  },
  // Outside HTTPS there is no clipboard, and this rejects too.
  copy: async (text) => navigator.clipboard.writeText(text),
  keepRecord: (record, keys) => kept.keepRecord(record, keys).catch(reportUnkept("Your work")),
  keepFile: (key, name, bytes) => kept.keepFile(key, bytes).catch(reportUnkept(name)),
  keptFile: (key) => kept.files.get(key),
  pickFiles(accept) {
    const input = Object.assign(document.createElement("input"), { type: "file", multiple: true, accept });
    input.onchange = () => open(input.files);
    input.click();
  },
  saveFile(download, bytes) {
    const href = URL.createObjectURL(new Blob([bytes]));
    Object.assign(document.createElement("a"), { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  },
};

// Only a start reads what was kept. One that is still under way has read the earlier address.
addEventListener("hashchange", () =>
  kept.entryHasWork() || !running?.app ? location.reload() : running.app.openLink(page.link),
);

// A panic cannot be caught inside WebAssembly. wgpu has one if the context goes in the middle of a
// frame, and the EXR decoder on some damaged files.
function onFailure(error) {
  if (!(error instanceof WebAssembly.RuntimeError) || !running?.app) return;
  // eframe stops by itself, and must not be called again.
  running.app = undefined;
  const isLost = running.canvas.getContext("webgl2")?.isContextLost();
  restart(isLost ? "The browser lost its graphics context" : "Something went wrong, perhaps a damaged file");
}
addEventListener("error", (event) => onFailure(event.error));
addEventListener("unhandledrejection", (event) => onFailure(event.reason));

start();
