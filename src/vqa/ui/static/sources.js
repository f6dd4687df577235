// Send a chosen or dropped file to the server, with progress.

const act = (message) => trigger("act", message);
const notice = element.querySelector("#notice");
const sending = element.querySelector("#sending");
const uploadLimit = Number(element.querySelector("header").dataset.uploadLimit);
let transfer;

function send(file, action) {
  transfer?.abort();
  notice.textContent = "";
  if (file.size > uploadLimit) {
    notice.textContent = `${file.name} is over the upload limit of ${uploadLimit / 1e9} GB. Open it in place: vqa ui FILE`;
    return;
  }
  const request = (transfer = new XMLHttpRequest());
  const bar = sending.querySelector("progress");
  request.upload.onprogress = ({ loaded, total }) => (bar.value = total ? loaded / total : 0);
  request.onloadend = () => (sending.hidden = true);
  request.onerror = () => (notice.textContent = `${file.name} could not be sent. Is it a file, and is vqa ui still running?`);
  request.onload = () => {
    if (request.status === 200) act({ do: action, token: JSON.parse(request.responseText) });
    else notice.textContent = request.responseText;
  };
  sending.querySelector("span").textContent = `Uploading ${file.name}…`;
  bar.value = 0;
  sending.hidden = false;
  request.open("PUT", `files?name=${encodeURIComponent(file.name.toWellFormed())}`);
  request.send(file);
}

sending.querySelector("[data-abort]").addEventListener("click", () => transfer.abort());

for (const input of element.querySelectorAll("[data-sends]")) {
  input.addEventListener("change", () => {
    if (input.files.length) send(input.files[0], input.dataset.sends);
    input.value = "";
  });
}

document.addEventListener("click", (click) => {
  const action = click.target.closest("[data-choose]")?.dataset.choose;
  if (action) element.querySelector(`[data-sends=${action}]`).click();
});

for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (drag) => {
    if (!drag.dataTransfer.types.includes("Files")) return;
    drag.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    const [file] = drag.dataTransfer.files;
    if (type !== "drop" || !file) return;
    if (/\.events$/i.test(file.name)) send(file, "events");
    else send(file, /\.(jsonl?|csv|tsv)$/i.test(file.name) ? "labels" : "open");
  });
}
