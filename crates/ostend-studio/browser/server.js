// Running the `ostend` binary.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

export const OSTEND = resolve(process.env.OSTEND ?? join(import.meta.dirname, "../../../target/release/ostend"));

/**
 * How to run it so that all it writes stays in a scratch folder.
 * @param {string} scratch
 */
export const within = (scratch) => ({
  cwd: scratch,
  env: { ...process.env, OSTEND_CACHE_DIR: join(scratch, "cache") },
});

/**
 * Starts `ostend serve`, and waits for its address.
 * @param {string} scratch
 * @param {string[]} args
 */
export async function serve(scratch, args = [], port = "0") {
  const child = spawn(OSTEND, ["serve", "--port", port, ...args], within(scratch));
  let errors = "";
  child.stderr.on("data", (chunk) => {
    errors += chunk;
  });
  const closed = once(child, "close");
  const [url] = await Promise.race([once(createInterface(child.stdout), "line"), closed]);
  if (typeof url !== "string") throw new Error(`ostend serve ended: ${errors}`);
  /** @type {(signal?: NodeJS.Signals) => Promise<number | null>} Gives the exit code. */
  const stop = async (signal = "SIGKILL") => {
    child.kill(signal);
    return (await closed)[0];
  };
  return { url, stop };
}

/**
 * Whether the demo's concept holds of an image, by the objects that the server found.
 * @param {string} url
 * @param {number} position
 */
export async function demoTruth(url, position) {
  /** @type {import("../page/types.js").Details} */
  const { scene } = await (await fetch(new URL(`api/images/${position}`, url))).json();
  const objects = (scene?.objects ?? []).map((object) => object.attributes);
  return objects.some((a) =>
    objects.some((b) => a.shape === "triangle" && b.shape === "circle" && a.color === b.color),
  );
}

/**
 * The state once every image is read and the search is over.
 * @param {string} url
 */
export async function settled(url) {
  for (let query = ""; ; ) {
    /** @type {import("../page/types.js").State} */
    const state = await (await fetch(new URL(`api/state${query}`, url))).json();
    if (state.failure || !(state.searching || state.status.includes("w"))) return state;
    query = `?after=${state.version}`;
  }
}
