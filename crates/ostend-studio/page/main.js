// The frame of the page: views, theme, what is saved, and exports.

import "./adding.js";
import { showAlien } from "./alien.js";
import { request } from "./api.js";
import { showAudit } from "./audit.js";
import { complain, counted, find, h } from "./dom.js";
import { showLibrary } from "./library.js";
import { settings } from "./settings.js";
import { failure, isSending, saved, send, unsent } from "./steps.js";
import { announce, folder, follow, subscribe } from "./store.js";
import "./teach.js";

const VIEWS = { teach: announce, audit: showAudit, library: showLibrary, alien: showAlien };

/** How many exports wait for the rule. */
let exporting = 0;

function route() {
  const wanted = Object.keys(VIEWS).find((name) => location.hash === `#${name}`) ?? "teach";
  for (const [name, show] of Object.entries(VIEWS)) {
    find("div", `${name}-view`).hidden = name !== wanted;
    document.querySelector(`nav a[href="#${name}"]`)?.setAttribute("aria-current", name === wanted ? "page" : "false");
    if (name === wanted) show();
  }
}

function startTheme() {
  const [control, system] = [find("button", "theme"), matchMedia("(prefers-color-scheme: dark)")];
  const isDark = () => (localStorage.getItem("theme") ?? (system.matches ? "dark" : "light")) === "dark";
  const apply = () => {
    document.documentElement.style.colorScheme = isDark() ? "dark" : "light";
    control.textContent = isDark() ? "Light" : "Dark";
    control.setAttribute("aria-label", `${control.textContent} theme`);
  };
  control.addEventListener("click", () => {
    localStorage.setItem("theme", isDark() ? "light" : "dark");
    apply();
  });
  system.addEventListener("change", apply);
  apply();
}

/**
 * Fetched first, so that a refusal is a message and not a failed download.
 * @param {string} name
 */
async function download(name) {
  exporting += 1;
  announce();
  try {
    await settings.take(saved);
    const href = URL.createObjectURL(await (await request("GET", `export/${name}`)).blob());
    h("a", { href, download: name }).click();
    URL.revokeObjectURL(href);
  } finally {
    exporting -= 1;
    announce();
  }
}

for (const link of document.querySelectorAll("a[download]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    find("section", "exports").togglePopover(false);
    download(link.getAttribute("href")?.split("/").at(-1) ?? "").catch(complain);
  });
}

subscribe(() => {
  const name = folder.folder.split(/[\\/]/).at(-1);
  document.title = `${name} · Ostend`;
  Object.assign(find("span", "folder"), { textContent: name, title: folder.folder });
  find("span", "saved").textContent = isSending || settings.waiting > 0 ? "Saving…" : failure ? "Not saved" : "Saved";
  find("div", "unsaved").hidden = !failure;
  const reason = failure && `${counted(unsent(), "change")} not saved yet. ${failure}`;
  if (find("p", "unsaved-reason").textContent !== reason) find("p", "unsaved-reason").textContent = reason;
  find("p", "exporting").hidden = exporting === 0;
  find("p", "labels-path").textContent = `Labels are saved as you go, in ${folder.labels}`;
});

// The cookie now holds the token, which should not stay in the address bar or the history.
if (location.search) history.replaceState(null, "", location.pathname + location.hash);
window.addEventListener("beforeunload", (event) => unsent() > 0 && event.preventDefault());
window.addEventListener("hashchange", route);
find("button", "retry").addEventListener("click", send);
startTheme();
route();
follow();
