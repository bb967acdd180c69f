// Labels and corrections on their way to the disk, and the history that undoes them.
//
// A step shows at once and is sent in its turn. One that cannot be saved waits for a retry, with all after it, even across a
// reload. Each tab has its own steps, so that undoing never takes back another tab's.

/** @import { Label, SceneObject } from "./types.js" */
import { call, Refusal } from "./api.js";
import { complain, messageOf } from "./dom.js";
import { announce, folder, subscribe } from "./store.js";

/** @typedef {{ label: Label, objects: SceneObject[] | null }} Values */
/** @typedef {keyof Values} Kind */
/** @typedef {{ key: number, kind: Kind, id: string, from: Values[Kind], to: Values[Kind] }} Step */
/** @typedef {{ step: Step, way: "do" | "undo" | "redo" }} Move */
/** @typedef {(step: Step) => boolean} Among */

const MOST_STEPS = 500;

/** @type {{ made: number, done: Step[], undone: Step[], unsent: Move[] }} */
let book = { made: 0, done: [], undone: [], unsent: [] };
/**
 * The last move of each kind on each image, with the revision from which the server shows it.
 * @type {Record<Kind, Map<string, { move: Move, revision: number }>>}
 */
const latest = { label: new Map(), objects: new Map() };
let isOpen = false;
export let isSending = false;
/** Why the first unsent step could not be saved. */
export let failure = "";

/** @param {Move} move */
const outcome = ({ step, way }) => (way === "undo" ? step.from : step.to);

/**
 * What this tab has set, if the server's word as of some revision does not hold it yet.
 * @template {Kind} K
 * @param {K} kind
 * @param {string} id
 * @param {number} revision
 * @returns {Values[K] | undefined}
 */
export function ownValue(kind, id, revision) {
  const own = latest[kind].get(id);
  return own && own.revision > revision ? /** @type {Values[K]} */ (outcome(own.move)) : undefined;
}

export const unsent = () => book.unsent.length;

/** @param {string} id */
export const isStuck = (id) => failure !== "" && book.unsent.some(({ step }) => step.id === id);

/** @param {Move} move */
const show = (move) => latest[move.step.kind].set(move.step.id, { move, revision: Infinity });

function keep() {
  book.done = book.done.slice(-MOST_STEPS);
  try {
    sessionStorage.setItem(`steps ${folder.labels}`, JSON.stringify(book));
  } catch {
    // It is full. Older steps than these must not be sent again after a reload.
    sessionStorage.removeItem(`steps ${folder.labels}`);
  }
  announce();
}

/** Sends what is unsent. */
export async function send() {
  if (isSending) return;
  isSending = true;
  announce();
  for (let move = book.unsent[0]; move; move = book.unsent[0]) {
    const { key, kind, id, from, to } = move.step;
    const guard = kind === "label" && move.way !== "do" ? { expected: move.way === "undo" ? to : from } : {};
    let revision = 0;
    try {
      ({ revision } = await call("PUT", kind, { id, [kind]: outcome(move), ...guard }));
    } catch (error) {
      if (!(error instanceof Refusal)) {
        failure = messageOf(error);
        break;
      }
      complain(error);
      book.done = book.done.filter((step) => step.key !== key);
      book.undone = book.undone.filter((step) => step.key !== key);
    }
    if (latest[kind].get(id)?.move === move) latest[kind].set(id, { move, revision });
    book.unsent.shift();
    failure = "";
    keep();
  }
  isSending = false;
  announce();
}

/** Ends once every step is on disk, and fails if one cannot be. */
export async function saved() {
  await send();
  while (isSending) await new Promise((resolve) => setTimeout(resolve, 10));
  if (failure) throw new Error(`Some changes are not saved: ${failure}`);
}

/** @param {Move} move */
function post(move) {
  book.unsent.push(move);
  show(move);
  keep();
  send();
}

/**
 * @template {Kind} K
 * @param {K} kind
 * @param {string} id
 * @param {Values[K]} from
 * @param {Values[K]} to
 */
export function take(kind, id, from, to) {
  const step = { key: ++book.made, kind, id, from, to };
  book.done.push(step);
  book.undone = [];
  post({ step, way: "do" });
}

/**
 * @param {"undo" | "redo"} way
 * @param {Among} among
 */
export const canGo = (way, among = () => true) =>
  (way === "undo" ? book.done : book.undone).some(among) || isRetry(way);

/** Asking again for what has just failed is a retry, and no further step. */
const isRetry = (/** @type {Move["way"]} */ way) => failure !== "" && book.unsent.at(-1)?.way === way;

/**
 * Undoes or redoes the last of some steps, and gives it.
 * @param {"undo" | "redo"} way
 * @param {Among} among
 */
export function go(way, among = () => true) {
  if (isRetry(way)) return void send();
  const [source, target] = way === "undo" ? [book.done, book.undone] : [book.undone, book.done];
  const at = source.findLastIndex(among);
  if (at < 0) return;
  const [step] = source.splice(at, 1);
  target.push(step);
  post({ step, way });
  return step;
}

/** For when the steps' labels no longer mean what they did. */
export function forgetLabels() {
  book.done = book.done.filter(({ kind }) => kind !== "label");
  book.undone = [];
  keep();
}

subscribe(() => {
  if (isOpen) return;
  isOpen = true;
  book = JSON.parse(sessionStorage.getItem(`steps ${folder.labels}`) ?? "null") ?? book;
  book.unsent.forEach(show);
  if (book.unsent.length > 0) send();
});
