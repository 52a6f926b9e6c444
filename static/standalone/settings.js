// The settings page, and the form that connects a model.

import { notify } from "../site.js";
import { exportEverything, importFile } from "./archive.js";
import { addressOf, forgetKey, saveConnection, savedConnection } from "./connection.js";
import { go, language, onClicks, onSubmit, say, tell, view, words } from "./dom.js";
import { shipped } from "./shipped.js";
import * as store from "./store.js";

// `done` is called when the connection has changed. The key is never written back into the form.
export async function connectionForm(done) {
  const saved = await savedConnection();
  const form = view("connection", { has_key: Boolean(saved?.key) }).firstElementChild;
  const { provider, address, model, key, remember } = form.elements;
  const describe = () => {
    const target = reachable(address.value.trim());
    const keeps = saved?.key && saved.provider === provider.value && saved.address === target;
    key.placeholder = keeps ? words.key_kept : "";
    form.querySelector("#destination").textContent = target ? say(words.key_goes_to, new URL(target)) : "";
  };
  const choose = () => {
    const about = shipped.providers[provider.value];
    const before = saved?.provider === provider.value ? saved : {};
    address.value = before.address ?? about.base_url;
    model.value = before.model ?? about.default_model;
    Object.assign(form.querySelector("#key-page"), { href: about.key_page, hidden: !about.key_page });
    describe();
  };
  if (saved) provider.value = saved.provider;
  remember.checked = Boolean(saved?.remember);
  choose();
  provider.addEventListener("change", choose);
  address.addEventListener("input", describe);
  onSubmit(form, (fields) => saveConnection(fields).then(done));
  onClicks(form, { forgetKey: () => forgetKey().then(done) });
  return form;
}

function reachable(typed) {
  try {
    return addressOf(typed);
  } catch {
    return "";
  }
}

export async function connect({ root, id }) {
  const session = `/sessions/${id}`;
  root.append(view("connect", { connection: await connectionForm(() => go(session)) }, { session }));
}

export async function settings({ root, reload }) {
  const saved = () => reload().then(() => notify(words.saved, "success"));
  root.append(view("settings", { connection: await connectionForm(saved) }));
  const [preferences, importing] = root.querySelectorAll("#preferences, #import");
  preferences.elements.threshold.value = await store.threshold();
  preferences.elements.language.value = language;
  onSubmit(preferences, async (fields) => {
    await store.setSetting("threshold", Number(fields.threshold));
    if (fields.language === language) return tell(preferences, words.saved);
    await store.setSetting("language", fields.language);
    location.reload();
  });
  onSubmit(importing, async ({ file }) => {
    const counts = await importFile(file);
    preferences.elements.threshold.value = await store.threshold();
    tell(importing, say(words.imported, counts));
  });
  onClicks(root, {
    export: async () => download(await exportEverything()),
    async forget() {
      await store.forgetEverything();
      history.replaceState(null, "", "#/");
      await reload();
      notify(words.forgotten, "success");
    },
  });
}

function download(text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  Object.assign(document.createElement("a"), {
    href,
    download: `peldano-private-${store.now().slice(0, 10)}.json`,
  }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
