// Where the work waits for a reload. src/kept.rs writes and reads the record.
//
// Each entry of the tab's history has its own record, so a link that is opened never meets another's.
// The record is in sessionStorage, which has it at once. Its files are in IndexedDB, which has the room.

const NAME = "wgpu-bloom-playground";
// Nothing tells when a tab is gone for good, so a file goes when none has used it for this long.
const DAYS_KEPT = 30;

// These are in memory too, so that a restart has them even where the browser stores nothing.
export let record;
export const files = new Map();

export const entryHasWork = () => Boolean(history.state?.work);

const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = (event) => reject(event.target.error);
  });

let database;

// Gives `use` the stores of the files' bytes and of their times of last use, and waits for the disk.
async function transact(use) {
  if (!database) {
    const opening = indexedDB.open(NAME, 1);
    opening.onupgradeneeded = () =>
      ["bytes", "used"].forEach((name) => opening.result.createObjectStore(name));
    database = outcome(opening);
  }
  const transaction = (await database).transaction(["bytes", "used"], "readwrite");
  await Promise.all([
    outcome(transaction),
    use(transaction.objectStore("bytes"), transaction.objectStore("used")),
  ]);
}

async function load() {
  const stored = entryHasWork() && JSON.parse(sessionStorage.getItem(history.state.work));
  record = stored?.record;
  await transact(async (bytes, used) => {
    for (const key of stored?.keys ?? []) {
      const found = await outcome(bytes.get(key));
      if (found) files.set(key, found);
      used.put(Date.now(), key);
    }
    const [keys, times] = await Promise.all([outcome(used.getAllKeys()), outcome(used.getAll())]);
    for (const key of keys.filter((_, i) => times[i] < Date.now() - DAYS_KEPT * 86_400_000)) {
      bytes.delete(key);
      used.delete(key);
    }
  });
}

// The playground itself tells of a file that did not come back.
export const loaded = load().catch(() => {});

export async function keepRecord(text, keys) {
  record = text;
  for (const key of files.keys()) if (!keys.includes(key)) files.delete(key);
  if (!entryHasWork())
    history.replaceState({ work: `${NAME}/${crypto.getRandomValues(new Uint32Array(2))}` }, "");
  sessionStorage.setItem(history.state.work, JSON.stringify({ record, keys }));
}

let writing = 0;

// `bytes` is a view of the instance's memory, which lasts only as long as the call.
export async function keepFile(key, bytes) {
  if (files.has(key)) return;
  const copy = bytes.slice();
  files.set(key, copy);
  writing++;
  try {
    await transact((bytes, used) => [bytes.put(copy, key), used.put(Date.now(), key)]);
  } finally {
    writing--;
  }
}

// The browser asks before it leaves a file half written.
addEventListener("beforeunload", (event) => writing > 0 && event.preventDefault());
