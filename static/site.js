// Behaviour that any page can ask for with a data attribute.

export function notify(text, kind = "error") {
  const notice = Object.assign(document.createElement("p"), {
    className: `notice ${kind}`,
    textContent: text,
  });
  document.getElementById("notices").replaceChildren(notice);
  notice.scrollIntoView({ block: "nearest" });
}

// The server gives a script its reason for refusing as plain text.
export const reasonIn = (type, text, otherwise = document.body.dataset.offline) =>
  type?.startsWith("text/plain") ? text : otherwise;

// <form data-confirm="…"> asks first. No form is sent twice by a double tap.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (form.hasAttribute("aria-busy") || (question && !confirm(question))) {
    event.preventDefault();
    return;
  }
  form.setAttribute("aria-busy", "true");
  setTimeout(() => form.removeAttribute("aria-busy"), 4000); // a download leaves the page in place
});

// Inside [data-single], a click puts another button under the pointer. A double click spares it.
document.addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !event.target.closest("button")?.closest("[data-single]")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

// The clipboard API needs HTTPS or loopback, and permission. The older way copies the selection.
async function copied(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return document.execCommand("copy");
  }
}

document.addEventListener("click", async (event) => {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.querySelector("summary").contains(event.target)) menu.open = false;
  }
  // <button data-opens="dialog-id">
  const opener = event.target.closest("[data-opens]");
  if (opener) document.getElementById(opener.dataset.opens).showModal();
  if (event.target.closest("[data-closes]")) event.target.closest("dialog").close();
  // <button data-copy="input-id" data-done="Copied">
  const copier = event.target.closest("[data-copy]");
  if (copier) {
    const input = document.getElementById(copier.dataset.copy);
    input.select();
    if (await copied(input.value)) copier.textContent = copier.dataset.done;
    else notify(document.body.dataset.notCopied);
  }
});

document.addEventListener("keydown", (event) => {
  const menu = document.querySelector("details.menu[open]");
  if (event.key === "Escape" && menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

// A job that ends takes the page on, but only once: each further poll would start that load again.
let movingOn = false;
addEventListener("pageshow", () => (movingOn = false));
document.addEventListener("htmx:beforeOnLoad", ({ detail: { xhr } }) => {
  movingOn ||= ["HX-Redirect", "HX-Refresh"].some((name) => xhr.getResponseHeader(name));
});

// Nor does it take the page away from somebody who is filling in a form.
document.addEventListener("htmx:configRequest", (event) => {
  const { target, detail } = event;
  if (!target.matches("[data-moves-on]")) return;
  if (movingOn) event.preventDefault();
  const boxes = "textarea, [type=text], [type=url], [type=password], [type=file]";
  const fields = [...document.querySelectorAll(`form[method=post] :is(${boxes})`)];
  if (fields.some((field) => field.value !== field.defaultValue)) detail.parameters.stay = "1";
});

document.addEventListener("htmx:responseError", ({ detail: { xhr, requestConfig } }) => {
  const text = reasonIn(xhr.getResponseHeader("Content-Type"), xhr.responseText);
  const isShown = document.getElementById("notices").textContent === text;
  if (requestConfig.verb !== "get" || !isShown) notify(text); // a poll says it once
});
document.addEventListener("htmx:sendError", ({ detail }) => {
  if (detail.requestConfig.verb !== "get") notify(document.body.dataset.offline); // a poll retries
});

// The code of a custom element is fetched only by a page that has one.
function defineElements() {
  const isMissing = (name) => document.querySelector(`${name}:not(:defined)`);
  if (isMissing("markdown-text")) import("./markdown/render.js").catch(reportUnloaded);
  if (isMissing("answer-tools")) import("./composer/composer.js").catch(reportUnloaded);
}
function reportUnloaded() {
  if (!isLeaving) notify(document.body.dataset.notLoaded);
}
let isLeaving = false; // leaving a page cancels what it was still fetching
addEventListener("pagehide", () => (isLeaving = true));
addEventListener("pageshow", () => (isLeaving = false));
defineElements();
document.addEventListener("htmx:load", defineElements);

// The offline page. Browsers allow a service worker only over HTTPS and on loopback, and may refuse.
addEventListener("load", () => {
  const script = document.body.dataset.serviceWorker;
  if (script) navigator.serviceWorker?.register(script, { scope: "/", updateViaCache: "all" }).catch(() => {});
});

for (const input of document.querySelectorAll("[data-timezone]")) {
  input.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
}
for (const tabs of document.querySelectorAll(".tabs")) {
  const current = tabs.querySelector("[aria-current]");
  if (current) tabs.scrollLeft = current.offsetLeft - (tabs.clientWidth - current.offsetWidth) / 2;
}
// On a phone, a refused form may be far down its page, which would look as if it had been saved.
document.querySelector("form .notice.error:not([hidden])")?.scrollIntoView({ block: "center" });
