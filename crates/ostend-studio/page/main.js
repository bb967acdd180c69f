// The frame of the page: views, theme and exports.

import { showAlien } from "./alien.js";
import { request } from "./api.js";
import { complain, find, h, shortcut } from "./dom.js";
import { isSaving } from "./labels.js";
import { showLibrary } from "./library.js";
import { folder, follow, subscribe } from "./store.js";
import { startTeaching } from "./teach.js";

const VIEWS = { teach: () => {}, library: showLibrary, alien: showAlien };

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
  const href = URL.createObjectURL(await (await request("GET", `export/${name}`)).blob());
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

for (const link of find("section", "exports").querySelectorAll("a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    find("section", "exports").hidePopover();
    download(link.href.slice(link.href.lastIndexOf("/") + 1)).catch(complain);
  });
}

subscribe(() => {
  const name = folder.folder.split(/[\\/]/).at(-1);
  document.title = `${name} · Ostend`;
  Object.assign(find("span", "folder"), { textContent: name, title: folder.folder });
  find("span", "saved").textContent = isSaving() ? "Saving…" : "Saved";
  find("p", "labels-path").textContent = `Labels are saved as you go, in ${folder.labels}`;
});

// The cookie now holds the token, which should not stay in the address bar or the history.
if (location.search) history.replaceState(null, "", location.pathname + location.hash);
window.addEventListener("beforeunload", (event) => isSaving() && event.preventDefault());
window.addEventListener("hashchange", route);
document.addEventListener("keydown", (event) => shortcut(event) === "?" && find("section", "keys").togglePopover());
startTheme();
startTeaching();
route();
follow();
