// Uploads a replay that is dropped on any page, or chosen in the header, and opens it.
import { upload } from "./api.js";
import { byId, fill, sentence } from "./dom.js";

const chooser = byId("upload", HTMLInputElement);
const dialog = byId("uploading", HTMLDialogElement);
const hint = byId("drop-hint");

/**
 * @param {string} heading
 * @param {string} text
 */
function tell(heading, text) {
  fill(byId("uploading-heading"), heading);
  fill(byId("uploading-text"), text);
  if (!dialog.open) dialog.showModal();
}

/** @param {File[]} files */
async function send(files) {
  if (files.length > 1) return tell("Nothing was uploaded", "Drop one replay at a time.");
  const [file] = files;
  if (!file) return;
  tell(`Uploading ${file.name}`, "The server plays it through to check it.");
  try {
    location.assign(`matches/${(await upload(file)).id}`);
    dialog.close();
  } catch (error) {
    tell(`${file.name} was not uploaded`, sentence(error));
  }
}

chooser.addEventListener("change", () => {
  send([...(chooser.files ?? [])]);
  chooser.value = "";
});

addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  hint.hidden = false;
});
hint.addEventListener("dragleave", () => {
  hint.hidden = true;
});
addEventListener("drop", (event) => {
  hint.hidden = true;
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  send([...event.dataTransfer.files]);
});
