// The folder and the server's latest state, which every view draws from.

/** @import { Folder, State } from "./types.js" */
import { call } from "./api.js";
import { find, messageOf } from "./dom.js";

const RETRY_MS = 1000;

/** @type {Folder} */
export let folder;
/** @type {State} */
export let state;
/** @type {Map<string, number>} */
export let positions;

/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export const subscribe = (listener) => listeners.push(listener);

export function announce() {
  if (!state) return;
  for (const listener of listeners) listener();
}

/**
 * @param {number} position
 * @param {"thumbnail" | "large"} size
 */
export const pictureOf = (position, size) =>
  `api/images/${position}/${size}?run=${folder.run}&edition=${state.editions[position] ?? 0}`;

/** Keeps `state` up to date for as long as the page is open. */
export async function follow() {
  const banner = find("p", "offline");
  let waiting = new AbortController();
  // A browser allows few connections to one server, so a hidden tab gives up its own.
  document.addEventListener("visibilitychange", () => waiting.abort());
  for (;;) {
    if (state && document.hidden) {
      await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
    }
    waiting = new AbortController();
    try {
      await load(state && banner.hidden ? `state?after=${state.version}` : "state", waiting.signal);
    } catch (error) {
      if (waiting.signal.aborted) continue;
      banner.textContent = `${messageOf(error)} Saved labels are safe, and the page keeps trying.`;
      banner.hidden = false;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      continue;
    }
    banner.hidden = true;
    announce();
  }
}

/**
 * @param {string} route
 * @param {AbortSignal} signal
 */
async function load(route, signal) {
  /** @type {[Folder, State]} */
  let [listed, latest] = await Promise.all([folder ?? call("GET", "images"), call("GET", route, undefined, signal)]);
  // Images were added. The list may then be newer still.
  if (latest.run === listed.run && latest.status.length > listed.ids.length) listed = await call("GET", "images");
  if (latest.run !== listed.run) {
    // After a restart the positions may mean other images, and the page itself may be newer.
    location.reload();
    await new Promise(() => {});
  }
  if (folder?.ids.length !== latest.status.length) {
    folder = { ...listed, ids: listed.ids.slice(0, latest.status.length) };
    positions = new Map(folder.ids.map((id, position) => [id, position]));
  }
  state = latest;
}
