// What the learner has typed survives a reload, and a message sent twice counts once.

export function keepDraft(box, textarea, name) {
  // `onItsWay` has left the box and may not have reached the server. `sent` is the last request
  // whose answer did not arrive: sending the same again reuses its Idempotency-Key.
  let onItsWay = "";
  let { text = "", sent = null } = JSON.parse(sessionStorage.getItem(name) ?? "{}");
  const save = () => sessionStorage.setItem(name, JSON.stringify({ text: onItsWay + box.text, sent }));
  box.text = text;
  textarea.addEventListener("input", save);
  return {
    sending(content) {
      onItsWay = content;
      box.clear();
      save();
    },
    keyFor({ file, ...fields }) {
      const request = JSON.stringify([fields, file?.size]);
      // `crypto.randomUUID` needs HTTPS, which a home network lacks.
      if (sent?.request !== request) sent = { request, key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
      save();
      return sent.key;
    },
    delivered() {
      onItsWay = "";
      sent = null;
      save();
    },
    putBack() {
      const content = onItsWay;
      onItsWay = "";
      box.text = content + box.text;
      save();
    },
  };
}
