import { notify } from "../site.js";

const PAUSE = 250;
const csrf = JSON.parse(document.body.getAttribute("hx-headers"));

// <form data-previewed="url"> redraws the preview as the host types, and saves nothing.
function previewLive(form, frame) {
  let timer, request;

  async function redraw() {
    request?.abort();
    request = new AbortController();
    const body = new FormData(form);
    body.delete("file");
    const options = { method: "POST", body, signal: request.signal };
    const page = await fetch(form.dataset.previewed, options)
      .then((response) => response.json())
      .catch(() => null); // the next keystroke tries again
    const inner = frame.contentDocument;
    const link = inner.getElementById("template");
    if (!page || !link) return;
    const theme = new frame.contentWindow.CSSStyleSheet();
    theme.replaceSync(page.css);
    inner.adoptedStyleSheets = [theme];
    if (link.getAttribute("href") !== page.stylesheet) link.href = page.stylesheet;
    inner.body.innerHTML = page.body;
  }

  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(redraw, PAUSE);
  });
  function follow(field) {
    const name = field?.closest("[data-section]")?.dataset.section;
    const shown = frame.contentDocument.querySelector(`#${name} :is(h1, h2)`);
    if (shown) frame.contentWindow.scrollBy(0, shown.getBoundingClientRect().top - 12);
  }
  form.addEventListener("focusin", ({ target }) => follow(target));
  frame.addEventListener("load", () => frame.clientHeight < 400 && follow(form.querySelector("textarea")));
  // The frame loads what is saved, and may do so after the first keystroke or a refused Save.
  frame.addEventListener("load", () => (timer || form.querySelector(".notice.error")) && redraw());
}

// Publishing takes what is saved, so it sends a form with unsaved changes first.
function guardChanges(form) {
  let isChanged = false;
  form.addEventListener("input", () => (isChanged = true));
  form.addEventListener("submit", () => (isChanged = false));
  addEventListener("beforeunload", (event) => isChanged && event.preventDefault());
  document.querySelector("[data-publishes]")?.addEventListener("submit", (event) => {
    if (!isChanged && !form.querySelector(".notice.error")) return;
    event.preventDefault();
    const then = Object.assign(document.createElement("input"), { type: "hidden", name: "then", value: "publish" });
    form.append(then);
    form.requestSubmit();
    then.remove();
  });
}

function showFocus(form) {
  const { focus_x: x, focus_y: y } = form.elements;
  form.querySelector("img").style.objectPosition = `${x.value}% ${y.value}%`;
}

function paint(inputs, colours) {
  inputs.forEach((input, index) => (input.value = colours[index]));
  inputs[0].dispatchEvent(new Event("input", { bubbles: true }));
}

function addRow(rows, values = {}) {
  const total = rows.querySelector("[name$=TOTAL_FORMS]");
  const template = rows.querySelector("template");
  template.insertAdjacentHTML("beforebegin", template.innerHTML.replaceAll("__prefix__", total.value++));
  const row = template.previousElementSibling;
  for (const [name, value] of Object.entries(values)) row.querySelector(`[name$="-${name}"]`).value = value;
  row.querySelector("input:not([type=hidden]), select").focus();
  row.dispatchEvent(new Event("input", { bubbles: true }));
}

function removeRow(row) {
  for (const input of row.querySelectorAll("input")) input.value = ""; // an empty row is not saved
  row.hidden = true;
  row.dispatchEvent(new Event("input", { bubbles: true }));
  row.parentElement.querySelector("[data-add-row]").focus();
}

// Several photos together would pass the limit that is meant for one.
async function uploadOneByOne(form) {
  form.setAttribute("aria-busy", "true");
  for (const file of form.elements.file.files) {
    const body = new FormData(form);
    body.set("file", file);
    const options = { method: "POST", body, redirect: "manual", headers: { "HX-Request": "true" } };
    const response = await fetch(form.action, options).catch(() => null);
    if (response?.type !== "opaqueredirect") {
      form.removeAttribute("aria-busy");
      return notify(`${file.name}: ${response ? await response.text() : document.body.dataset.offline}`);
    }
  }
  location.reload();
}

document.addEventListener("click", ({ target }) => {
  const control = target.closest("button, a");
  if (!control) return;
  const { palette, swatch, sends } = control.dataset;
  if (palette) paint([...document.querySelectorAll(".roles input")], palette.split(" "));
  if (swatch) paint([control.form.elements[document.getElementById("role").value]], [swatch]);
  if ("addRow" in control.dataset) addRow(control.closest("[data-rows]"));
  if ("kind" in control.dataset) addRow(document.querySelector("[data-rows]"), control.dataset);
  if ("removeRow" in control.dataset) removeRow(control.closest(".entry"));
  if (sends) {
    fetch(sends, { method: "POST", headers: csrf, keepalive: true });
    control.classList.remove("primary");
    control.parentElement.querySelector("[data-sent]")?.replaceChildren(control.dataset.done);
  }
});

// A page that Back brings as it was left would publish the draft of that time.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
for (const form of document.querySelectorAll("[data-edits]")) guardChanges(form);
for (const form of document.querySelectorAll("[data-focus]")) {
  showFocus(form);
  form.addEventListener("input", () => showFocus(form));
}
for (const form of document.querySelectorAll("[data-previewed]")) {
  previewLive(form, document.querySelector(".preview iframe"));
}
for (const form of document.querySelectorAll("[data-one-by-one]")) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!form.hasAttribute("aria-busy")) uploadOneByOne(form);
  });
}
