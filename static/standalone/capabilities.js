// What this tab has learned about each model at each address.
// The twin of apps/providers/capabilities.py and ollama.py.

const PROBE_TIMEOUT_MS = 3000;
const known = new Map();
const keyOf = ({ address, model }) => `${address} ${model}`;

export const bearer = (key) => (key ? { Authorization: `Bearer ${key}` } : {});
export const ollamaRoot = (address) => address.replace(/\/v1$/, "");
export const forget = (route) => known.delete(keyOf(route));

export function capabilitiesOf(route) {
  const unknown = { sees: true, thinks: true, isOllama: false, context: 0, workarounds: new Set() };
  if (!known.has(keyOf(route))) known.set(keyOf(route), unknown);
  return known.get(keyOf(route));
}

// The route's capabilities, after asking a model server whether it is Ollama.
export async function recognise(route) {
  const capabilities = capabilitiesOf(route);
  if (route.provider === "compatible") await (capabilities.probe ??= probe(route, capabilities));
  return capabilities;
}

async function probe(route, capabilities) {
  const ask = (path, body) =>
    fetch(ollamaRoot(route.address) + path, {
      ...(body && { method: "POST", body: JSON.stringify(body) }),
      headers: bearer(route.key),
      redirect: "manual",
      credentials: "omit",
      signal: AbortSignal.timeout(PROBE_TIMEOUT_MS),
    }).then((response) => (response.ok ? response.json() : null));
  try {
    if (!(await ask("/api/version"))?.version) return;
    const { model_info, capabilities: abilities } = (await ask("/api/show", { model: route.model })) ?? {};
    if (!model_info) return void (capabilities.probe = null); // the model may yet be pulled
    const [, maxContext] = Object.entries(model_info).find(([name]) => /^[^.]+\.context_length$/.test(name)) ?? [];
    Object.assign(capabilities, { isOllama: true, maxContext });
    if (abilities) Object.assign(capabilities, { sees: abilities.includes("vision"), thinks: abilities.includes("thinking") });
  } catch (error) {
    if (error.name === "TimeoutError") capabilities.probe = null;
  }
}
