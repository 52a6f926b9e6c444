// What the server exported: prompts, schemas, limits and default models.

const response = await fetch("session-prompts.json", { cache: "no-cache" });
export const shipped = await response.json();

// Python counts and cuts text by code point, and half an emoji is not valid text.
export const lengthOf = (text) => [...text].length;
export const cut = (text, longest) => (text.length > longest ? [...text].slice(0, longest).join("") : text);

// A refusal for the learner to read. `code` names its sentence, and `values` fill it in.
export class Refusal extends Error {
  constructor(code, values = {}) {
    super(code);
    Object.assign(this, { code, values });
  }
}
