// Typing a rule, with completion and located errors.

/** @import { Check } from "./types.js" */
import { call } from "./api.js";
import { complain, fill, find, h } from "./dom.js";
import { hasClasses } from "./labels.js";
import { set } from "./settings.js";
import { state } from "./store.js";

const MOST_COMPLETIONS = 12;

const form = find("form", "editor");
const input = find("textarea", "draft");
const list = find("div", "completions");
const [edit, unpin] = [find("button", "edit"), find("button", "unpin")];

/** @type {Check["completion"]} */
let completion = { start: 0, candidates: [] };
let chosen = -1;
let checks = 0;

export function drawEditor() {
  edit.disabled = !/[rc]/.test(state.status);
  edit.hidden = hasClasses();
  unpin.hidden = state.typed === null || hasClasses();
}

/** @param {boolean} isOpen */
function toggle(isOpen) {
  form.hidden = !isOpen;
  find("div", "rule-actions").hidden = isOpen;
  (isOpen ? input : edit).focus();
}

export function openEditor() {
  if (edit.disabled || edit.hidden) return;
  if (!form.hidden) return input.focus();
  const { definitions = [], checks, rule = "" } = state.rule ?? {};
  const body = checks?.map((check) => check.rule).join("\nand ") ?? rule;
  input.value = state.typed ?? [...definitions, body].join(";\n");
  toggle(true);
  check(input.value === "").catch(complain);
}

/**
 * Says whether the text is a rule, unless it has changed meanwhile.
 * @param {boolean} completes
 */
async function check(completes) {
  const [own, text, cursor] = [++checks, input.value, input.selectionStart ?? 0];
  offer({ start: 0, candidates: [] });
  /** @type {Check} */
  const { english, error, completion } = await call("POST", "rule/check", { text, cursor });
  if (own !== checks) return false;
  input.setAttribute("aria-invalid", String(error !== null));
  const verdict = find("div", "draft-verdict");
  if (error && text.trim()) {
    const place = h("mark", {}, text.slice(error.start, error.end) || " ");
    const quoted = h("pre", { class: "code" }, text.slice(0, error.start), place, text.slice(error.end));
    fill(verdict, quoted, h("p", { class: "error" }, error.message.split("\n")[0]));
  } else {
    fill(verdict, h("p", { class: "muted" }, english ?? "Type a rule, or pick a word to start with."));
  }
  const others = completion.candidates.filter((candidate) => candidate !== text.slice(completion.start, cursor));
  if (completes) offer({ start: completion.start, candidates: others.slice(0, MOST_COMPLETIONS) });
  return error === null;
}

/** @param {Check["completion"]} offered */
function offer(offered) {
  completion = offered;
  /** @type {(candidate: string, place: number) => HTMLElement} */
  const option = (candidate, place) =>
    h("div", { id: `completion-${place}`, role: "option", click: () => accept(place) }, candidate);
  fill(list, ...offered.candidates.map(option));
  list.hidden = offered.candidates.length === 0;
  choose(-1);
}

/** @param {number} place */
function choose(place) {
  chosen = place;
  for (const [at, option] of [...list.children].entries()) option.setAttribute("aria-selected", String(at === place));
  if (place < 0) input.removeAttribute("aria-activedescendant");
  else input.setAttribute("aria-activedescendant", `completion-${place}`);
}

/** @param {number} place */
function accept(place) {
  input.setRangeText(`${completion.candidates[place]} `, completion.start, input.selectionStart ?? 0, "end");
  input.focus();
  check(true).catch(complain);
}

input.addEventListener("input", () => check(true).catch(complain));
// The completions are for where the cursor was.
input.addEventListener("click", () => check(false).catch(complain));
input.addEventListener("keydown", (event) => {
  const count = completion.candidates.length;
  if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key)) return offer({ start: 0, candidates: [] });
  const isOnLastLine = !input.value.includes("\n", input.selectionStart);
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) submit().catch(complain);
  else if (event.key === "ArrowDown" && count === 0 && isOnLastLine) check(true).catch(complain);
  else if (event.key === "ArrowDown" && count > 0) choose((chosen + 1) % count);
  else if (event.key === "ArrowUp" && chosen >= 0) choose((chosen + count - 1) % count);
  else if (event.key === "ArrowUp") return offer({ start: 0, candidates: [] });
  else if (["Enter", "Tab"].includes(event.key) && chosen >= 0) accept(chosen);
  else if (event.key === "Escape" && count > 0) offer({ start: 0, candidates: [] });
  else if (event.key === "Escape") toggle(false);
  else return;
  event.preventDefault();
});

async function submit() {
  if (!(await check(false))) return;
  await set("rule", { text: input.value });
  toggle(false);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  submit().catch(complain);
});
edit.addEventListener("click", openEditor);
find("button", "cancel-edit").addEventListener("click", () => toggle(false));
unpin.addEventListener("click", () => set("rule", { text: null }).then(() => edit.focus(), complain));
