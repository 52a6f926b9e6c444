// <form data-upload> shows how much of a large file has gone, and takes a file dropped on it.
import { notify, reasonIn } from "../site.js";

function send(form) {
  const bar = form.querySelector("progress");
  const button = form.querySelector("button");
  const request = new XMLHttpRequest();
  request.upload.addEventListener("progress", ({ loaded, total }) => (bar.value = loaded / total));
  request.addEventListener("loadend", () => {
    bar.hidden = true;
    button.disabled = false;
    if (request.status === 200 && request.getResponseHeader("HX-Redirect")) {
      form.reset(); // Back may bring this page as it was left
      location.assign(request.getResponseHeader("HX-Redirect"));
      return;
    }
    notify(reasonIn(request.getResponseHeader("Content-Type"), request.responseText));
  });
  request.open("POST", form.action);
  request.setRequestHeader("HX-Request", "true");
  request.send(new FormData(form));
  bar.hidden = false;
  button.disabled = true;
}

for (const form of document.querySelectorAll("form[data-upload]")) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const { files, dataset } = form.elements.file;
    if (files[0].size > Number(dataset.limit)) notify(dataset.tooLarge);
    else send(form);
  });
  form.addEventListener("dragover", (event) => event.preventDefault());
  form.addEventListener("drop", (event) => {
    event.preventDefault();
    if (event.dataTransfer.files.length) form.elements.file.files = event.dataTransfer.files;
  });
}
