// Uploads a replay that is dropped on any page, or chosen in the header, and opens it.
import { upload } from "./api.js";
import { byId, fill, sentence } from "./dom.js";

const chooser = byId("upload", HTMLInputElement);
const dialog = byId("uploading", HTMLDialogElement);
const hint = byId("drop-hint");
const dismiss = byId("uploading-dismiss");
let sending = new AbortController();

/**
 * @param {string} heading
 * @param {string} text
 */
function tell(heading, text, action = "Close") {
  fill(dismiss, action);
  fill(byId("uploading-heading"), heading);
  fill(byId("uploading-text"), text);
  if (!dialog.open) dialog.showModal();
}

/** @param {File[]} files */
async function send(files) {
  const [file] = files;
  if (!file) return;
  sending.abort();
  if (files.length > 1) return tell("Nothing was uploaded", "Drop one replay at a time.");
  sending = new AbortController();
  const { signal } = sending;
  tell(`Uploading ${file.name}`, "The server plays it through to check it.", "Cancel");
  try {
    location.assign(`matches/${(await upload(file, signal)).id}`);
    dialog.close();
  } catch (error) {
    if (!signal.aborted) tell(`${file.name} was not uploaded`, sentence(error));
  }
}

// The event may come after the dialog has been opened again, for the next file.
dialog.addEventListener("close", () => dialog.open || sending.abort());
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
