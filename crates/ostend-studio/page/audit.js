// The audit: the probable faults of the images' objects, the worst first.

/** @import { Audit, Finding } from "./types.js" */
import { call } from "./api.js";
import { button, counted, fill, find, h, messageOf, refill } from "./dom.js";
import { inspect } from "./inspector.js";
import { drawBoxes } from "./scene.js";
import { pictureOf, state, subscribe } from "./store.js";

const view = find("div", "audit-view");
const facts = find("p", "audit-facts");

/** The revision that the list is for. */
let shown = -1;
let isLoading = false;

/** @param {Finding} finding */
function item({ id, position, objects, why, score, scene }) {
  const outlined = scene.boxes.map((box, at) => ({
    box: box ?? undefined,
    name: "",
    class: objects.includes(at) ? "deciding" : "",
  }));
  const picture = state.pictured ? pictureOf(position, "thumbnail") : undefined;
  const opener = {
    class: "picture",
    "data-key": `${position} ${why}`,
    "aria-label": `Open ${id}`,
    click: () => inspect(position, objects[0]),
  };
  return h(
    "li",
    { class: "card finding" },
    button(opener, drawBoxes({ ...scene, objects: outlined }, { picture })),
    h("p", {}, why),
    h("p", { class: "muted" }, `${id} · suspicion ${score.toFixed(2)} of 1`),
  );
}

export async function showAudit() {
  if (!state || view.hidden || isLoading || shown === state.revision) return;
  [isLoading, shown] = [true, state.revision];
  try {
    /** @type {Audit} */
    const { findings, total, has_objects } = await call("GET", "audit");
    const rest = total > findings.length ? `; these are the worst ${findings.length}` : "";
    const found = `${counted(total, "finding")}${rest}. Open one to correct it.`;
    facts.textContent = has_objects
      ? found
      : "There are no objects to audit. Open annotations, or name objects to find.";
    find("a", "audit-export").hidden = !has_objects;
    refill(find("ul", "findings"), findings, () => findings.map(item));
  } catch (error) {
    fill(facts, h("span", { class: "error", role: "alert" }, messageOf(error)));
  }
  isLoading = false;
  showAudit();
}

subscribe(showAudit);
