// The answer box: exact text, maths symbols with a preview, code, and one picture.
// templates/ui/composer.html has its markup.

import * as editing from "./editing.js";
import { shrink } from "./picture.js";

const hasKeyboard = matchMedia("(pointer: fine)").matches; // on a phone, Enter is a new line
const NO_CORRECTIONS = { autocorrect: "off", autocapitalize: "off", spellcheck: "false" };
const SERVER_DECODES = /\.(heic|heif|tiff?)$/i;

class AnswerTools extends HTMLElement {
  ready = Promise.resolve(); // pending while a picture is being shrunk
  #box;
  #field;
  #input;
  #usual;
  #picture = null;
  #strokes = [];
  #pictureChanges = 0;
  #tabLeaves = true;

  connectedCallback() {
    if (this.#box) return;
    this.#box = this.closest(".answer-box");
    const field = (this.#field = this.#box.querySelector("textarea"));
    this.#input = this.querySelector("[type=file]");
    this.#usual = Object.fromEntries(Object.keys(NO_CORRECTIONS).map((name) => [name, field.getAttribute(name)]));
    this.#box.prepend(this.#template("above").content.cloneNode(true));
    this.closest(".answer-bar").before(this.#template("below").content.cloneNode(true));
    for (const button of this.querySelectorAll("button")) button.title = button.ariaLabel;

    field.addEventListener("input", () => this.#changed());
    for (const name of ["keyup", "click"]) field.addEventListener(name, () => this.#followCaret());
    field.addEventListener("keydown", (event) => this.#pressed(event));
    field.addEventListener("focus", () => (this.#tabLeaves = true)); // whoever tabs through is not caught
    field.addEventListener("beforeinput", (event) => {
      this.#tabLeaves = false;
      if (event.inputType !== "insertLineBreak" || !editing.isInCode(field)) return;
      event.preventDefault();
      editing.newIndentedLine(field);
    });
    this.#box.addEventListener("click", ({ target }) => this.#clicked(target.closest("button")));
    // A key must not take the focus, or a phone would close its keyboard.
    this.#box.addEventListener("mousedown", (event) => {
      if (event.target.closest(".answer-keys button, [data-tool=maths], [data-tool=code]")) event.preventDefault();
    });
    if (this.#input) this.#takePictures();
    this.#changed();
  }

  get text() {
    return this.#field.value;
  }

  set text(value) {
    if (this.#field.value !== value) this.#field.value = value;
    this.#announce();
  }

  get isEmpty() {
    return !this.text.trim() && !this.#picture;
  }

  get cannotSee() {
    return this.dataset.cannotSee;
  }

  set cannotSee(message) {
    this.dataset.cannotSee = message;
  }

  get picture() {
    return this.#picture;
  }

  set picture(file) {
    if (!this.#input) return;
    this.#pictureChanges++;
    this.#picture = file;
    this.#syncInput();
    const thumbnail = this.#part(".answer-picture img");
    URL.revokeObjectURL(thumbnail.src);
    if (file) thumbnail.src = URL.createObjectURL(file);
    thumbnail.parentElement.hidden = !file;
    this.#announce();
  }

  insert(text) {
    editing.replace(this.#field, text);
  }

  clear() {
    this.#strokes = [];
    this.picture = null;
    this.text = "";
  }

  #part = (selector) => this.#box.querySelector(selector);
  #template = (name) => this.querySelector(`[data-part=${name}]`);
  #announce = () => this.#field.dispatchEvent(new Event("input", { bubbles: true }));

  #tell(message) {
    Object.assign(this.#part(".answer-notice"), { textContent: message, hidden: !message });
  }

  #changed() {
    this.#tell("");
    if (!CSS.supports("field-sizing", "content")) {
      this.#field.style.height = "auto";
      this.#field.style.height = `${this.#field.scrollHeight}px`;
    }
    this.#followCaret();
    this.#preview();
  }

  async #preview() {
    const preview = this.#part(".answer-preview");
    if (editing.hasFormula(this.text)) {
      const { render } = await import("../markdown/render.js").catch(() => ({}));
      if (!render) return; // the connection broke; the answer can be written without a preview
      await render(preview, this.text.replaceAll("{}", "{□}"), { variant: "typed" });
    }
    preview.hidden = !editing.hasFormula(this.text);
    if (this.#field.selectionEnd > this.text.length - 20 && !preview.hidden) preview.scrollTop = preview.scrollHeight;
  }

  #followCaret() {
    const inCode = editing.isInCode(this.#field);
    const inMaths = this.#part("[data-tool=maths]").ariaPressed === "true";
    this.#box.classList.toggle("in-code", inCode);
    this.#part("[data-keys=code]").hidden = !inCode || inMaths || hasKeyboard;
    this.#part("[data-keys=maths]").hidden = !inMaths;
    for (const [name, value] of Object.entries(inCode || inMaths ? NO_CORRECTIONS : this.#usual)) {
      if (value === null) this.#field.removeAttribute(name);
      else if (this.#field.getAttribute(name) !== value) this.#field.setAttribute(name, value);
    }
  }

  #pressed(event) {
    if (event.isComposing || event.defaultPrevented) return;
    const inCode = editing.isInCode(this.#field);
    if (event.key === "Escape") this.#tabLeaves = true;
    if (event.key === "Tab" && inCode && !this.#tabLeaves) {
      event.preventDefault();
      editing.indent(this.#field, event.shiftKey);
    }
    if (event.key !== "Enter" || event.shiftKey) return;
    if (event.ctrlKey || event.metaKey || ("enterSends" in this.dataset && hasKeyboard && !inCode)) {
      event.preventDefault();
      this.ready.then(() => this.isConnected && this.#field.form.requestSubmit());
    }
  }

  #clicked(button) {
    const { tool, symbol, shape } = button?.dataset ?? {};
    const field = this.#field;
    if (symbol) editing.replace(field, symbol);
    if (shape) editing.insertShape(field, shape);
    if (tool === "next") editing.nextPlace(field);
    if (tool === "code") editing.toggleCode(field);
    if (tool === "indent" || tool === "outdent") editing.indent(field, tool === "outdent");
    if (tool === "maths") button.ariaPressed = button.ariaPressed !== "true";
    if (tool === "remove") this.picture = null;
    if (tool === "maths" || tool === "remove") field.focus();
    if (["camera", "file", "sketch"].includes(tool)) this.#reachForPicture(tool);
    if (tool === "code") this.#tabLeaves = false;
    if (tool || shape) this.#followCaret();
  }

  async #reachForPicture(tool) {
    if (this.cannotSee) return this.#tell(this.cannotSee);
    if (tool !== "sketch") {
      if (tool === "camera") this.#input.setAttribute("capture", "environment");
      else this.#input.removeAttribute("capture");
      return this.#input.click();
    }
    const { sketch } = await import("./sketch.js").catch(() => ({}));
    if (!sketch) return this.#tell(document.body.dataset.offline);
    if (!this.isConnected || document.querySelector("dialog[open]")) return; // as after a second tap
    const { file, strokes } = await sketch(this.#template("sketch"), this.#strokes);
    this.#strokes = strokes;
    if (file) this.picture = file;
  }

  #takePictures() {
    this.#input.addEventListener("change", () => this.#attach(this.#input.files[0]));
    this.#field.addEventListener("paste", (event) => {
      const { files, types } = event.clipboardData;
      // Text copied from an office program comes with a picture of itself.
      if (!files.length || (types.includes("text/plain") && types.includes("text/html"))) return;
      event.preventDefault();
      this.#attach(files[0]);
    });
    for (const name of ["dragover", "drop"]) {
      this.#box.addEventListener(name, (event) => {
        if (!event.dataTransfer.types.includes("Files")) return;
        event.preventDefault();
        if (name === "drop") this.#attach(event.dataTransfer.files[0]);
      });
    }
  }

  #attach(file) {
    this.#syncInput();
    if (!file) return;
    if (this.cannotSee) return this.#tell(this.cannotSee);
    const change = ++this.#pictureChanges;
    this.ready = shrink(file).then((small) => {
      if (change !== this.#pictureChanges) return;
      const serverMayRead = SERVER_DECODES.test(file.name) && !("private" in document.documentElement.dataset);
      if (small !== file || serverMayRead) this.picture = small;
      else this.#tell(this.dataset.notAPicture);
    });
  }

  // The form's file field holds the attached picture, never one that was only chosen.
  #syncInput() {
    const transfer = new DataTransfer();
    if (this.#picture) transfer.items.add(this.#picture);
    this.#input.files = transfer.files;
  }
}

customElements.define("answer-tools", AnswerTools);

export const composerIn = (form) => form.querySelector("answer-tools");
