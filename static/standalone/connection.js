// The learner's provider, and their key. A key is saved together with the provider and the address
// that it was entered for, and is never used with any other.

import { Refusal, shipped } from "./shipped.js";
import { atomically, db, newUid, setSetting, setting, TAB } from "./store.js";

const TAB_KEY = `${TAB}key`;
const LOOPBACK = /^(localhost|127\.0\.0\.1)(:|\/|$)/i;

// `{provider, address, model, key, remember}`, or undefined. The key is "" if this tab has none.
export async function savedConnection() {
  const saved = await setting("connection");
  const inTab = JSON.parse(sessionStorage.getItem(TAB_KEY));
  // The grant changes with the provider or the address, so another tab's older key is left unused.
  const ownKey = saved && inTab?.grant === saved.grant ? inTab.key : "";
  if (!ownKey) sessionStorage.removeItem(TAB_KEY);
  return saved && { ...saved, key: saved.key || ownKey, remember: Boolean(saved.key) };
}

export async function usableRoute() {
  const saved = await savedConnection();
  return saved && (saved.key || !saved.needs_key) ? saved : null;
}

export async function saveConnection({ provider, address: typed, model, key: pasted, remember }) {
  const address = addressOf(typed);
  const saved = await savedConnection();
  const unchanged = saved?.provider === provider && saved.address === address;
  const key = pasted ? checkedKey(provider, pasted) : unchanged ? saved.key : "";
  if (!key && shipped.providers[provider].needs_key) throw new Refusal("key_needed");
  const grant = unchanged ? saved.grant : newUid();
  await setSetting("connection", {
    provider,
    address,
    model,
    grant,
    needs_key: Boolean(key),
    key: remember ? key : "",
  });
  if (key && !remember) sessionStorage.setItem(TAB_KEY, JSON.stringify({ grant, key }));
  else sessionStorage.removeItem(TAB_KEY);
}

export function forgetKey() {
  sessionStorage.removeItem(TAB_KEY);
  return atomically(() => db.settings.update("connection", { "value.key": "", "value.grant": newUid() }));
}

// Only what the page's content security policy lets it reach.
export function addressOf(typed) {
  const whole = typed.includes("://") ? typed : `${LOOPBACK.test(typed) ? "http" : "https"}://${typed}`;
  const url = URL.canParse(whole) && new URL(whole);
  const safe = url && (url.protocol === "https:" || (url.protocol === "http:" && LOOPBACK.test(url.host)));
  if (!safe || url.username || url.search || /\s/.test(typed)) throw new Refusal("bad_address");
  return url.origin + url.pathname.replace(/(\/chat\/completions)?\/*$/, "");
}

function checkedKey(provider, key) {
  if (!/^[!-~]+$/.test(key)) throw new Refusal("odd_key");
  const [owner] =
    Object.entries(shipped.providers).find(
      ([, { key_prefixes }]) => key_prefixes.some((prefix) => key.startsWith(prefix)),
    ) ?? [];
  if (owner && owner !== provider && provider !== "compatible")
    throw new Refusal("foreign_key", { provider: owner });
  return key;
}
