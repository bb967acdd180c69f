// Adding images to the folder: dropped, picked, or taken with a camera.

/** @import { Label } from "./types.js" */
import { call, Turns } from "./api.js";
import { button, complain, counted, fill, find, messageOf } from "./dom.js";
import { focusGrid } from "./grid.js";
import { nameOf, word } from "./labels.js";
import { take } from "./steps.js";
import { folder, state, subscribe } from "./store.js";

const MOST_BYTES = 64 << 20;

const picker = find("input", "files");
const [camera, video] = [find("dialog", "camera"), find("video", "viewfinder")];
const uploads = new Turns();
/** @type {number | undefined} An image that was added, to go to once the grid has it. */
let arriving;

/**
 * @param {File} file
 * @returns {Promise<{ id: string, position: number }>}
 */
async function upload(file) {
  if (file.size > MOST_BYTES)
    throw new Error(`${file.name}: is over ${MOST_BYTES >> 20} MiB; copy it into the folder yourself`);
  return uploads.take(() => call("POST", `images?name=${encodeURIComponent(file.name)}`, file));
}

/** @param {File[]} files */
async function add(files) {
  const [note, faults] = [find("span", "added"), /** @type {string[]} */ ([])];
  for (const [done, file] of files.entries()) {
    note.textContent = `Adding ${done + 1} of ${files.length}…`;
    try {
      const { position } = await upload(file);
      if (done === faults.length) arriving = position;
    } catch (error) {
      faults.push(messageOf(error));
    }
  }
  note.textContent = `Added ${counted(files.length - faults.length, "image")} to the folder.`;
  if (faults.length > 0) complain(`Not added: ${counted(faults.length, "file")}.\n${faults.slice(0, 5).join("\n")}`);
}

/** @param {Label} label */
async function shoot(label) {
  const canvas = new OffscreenCanvas(video.videoWidth, video.videoHeight);
  canvas.getContext("2d")?.drawImage(video, 0, 0);
  const name = `camera-${new Date().toISOString().replace(/\D/g, "")}.jpg`;
  const { id } = await upload(new File([await canvas.convertToBlob({ type: "image/jpeg", quality: 0.92 })], name));
  if (label !== null) take("label", id, null, label);
  find("p", "camera-note").textContent = `Took ${id}${label === null ? "" : `, as ${word(label)}`}.`;
}

async function openCamera() {
  if (!navigator.mediaDevices) throw new Error("A browser allows a camera only on localhost or over HTTPS.");
  video.srcObject = await navigator.mediaDevices
    .getUserMedia({ video: { facingMode: "environment" } })
    .catch((cause) => {
      throw new Error(`The camera cannot be opened: ${messageOf(cause)}`);
    });
  const shutter = (/** @type {Label} */ label) =>
    button(
      { click: () => shoot(label).catch(complain) },
      label === null ? "Take with no label" : `Take as ${nameOf(label)}`,
    );
  fill(find("div", "shutters"));
  find("p", "camera-note").textContent = "Each photo is saved in the folder.";
  camera.showModal();
  await video.play();
  fill(find("div", "shutters"), ...[...state.choices, null].map(shutter));
}

camera.addEventListener("close", () => {
  for (const track of video.srcObject instanceof MediaStream ? video.srcObject.getTracks() : []) track.stop();
  video.srcObject = null;
});
find("button", "close-camera").addEventListener("click", () => camera.close());
find("button", "open-camera").addEventListener("click", () => openCamera().catch(complain));
find("button", "pick").addEventListener("click", () => picker.click());
picker.addEventListener("change", () => {
  add([...(picker.files ?? [])]);
  picker.value = "";
});

// A browser would otherwise leave the page for a file that is dropped on it.
document.addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
document.addEventListener("drop", (event) => {
  const files = [...(event.dataTransfer?.files ?? [])];
  if (files.length === 0) return;
  event.preventDefault();
  if (folder.takes_images) add(files);
  else complain("Images can be added only to a folder of images with no annotations.");
});

subscribe(() => {
  for (const id of ["pick", "open-camera"]) find("button", id).hidden = !folder.takes_images;
  if (arriving === undefined || arriving >= folder.ids.length) return;
  const position = arriving;
  arriving = undefined;
  requestAnimationFrame(() => focusGrid(position));
});
