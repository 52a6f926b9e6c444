// A sketch pad. It is white in both themes, because that is the picture the model gets.

import { encoded } from "./picture.js";

const PENS = {
  ink: { strokeStyle: "#2a2420", lineWidth: 2.5 },
  red: { strokeStyle: "#c0392b", lineWidth: 2.5 },
  eraser: { strokeStyle: "#fff", lineWidth: 24 },
};
const PIXELS_PER_POINT = 2;

// Resolves with {file, strokes}, where `file` is null unless the sketch was attached.
export function sketch(template, earlier = []) {
  const dialog = template.content.firstElementChild.cloneNode(true);
  const canvas = dialog.querySelector("canvas");
  const attach = dialog.querySelector("[data-sketch=attach]");
  document.body.append(dialog);
  dialog.showModal();
  Object.assign(canvas, { width: canvas.clientWidth * PIXELS_PER_POINT, height: canvas.clientHeight * PIXELS_PER_POINT });
  const context = canvas.getContext("2d");
  context.scale(PIXELS_PER_POINT, PIXELS_PER_POINT);
  Object.assign(context, { lineCap: "round", lineJoin: "round", fillStyle: "#fff" });
  const strokes = [...earlier]; // null stands for "start again", so that it can be undone
  const visible = () => strokes.slice(strokes.lastIndexOf(null) + 1);
  let [pen, pointer, file] = ["ink", null, null];

  function trace(stroke, from = 0) {
    Object.assign(context, PENS[stroke.pen]).beginPath();
    context.moveTo(...stroke.points[from]);
    for (const [x, y] of stroke.points.slice(from)) context.lineTo(x + 0.01, y); // a tap leaves a dot
    context.stroke();
  }
  function redraw() {
    context.fillRect(0, 0, canvas.width, canvas.height);
    for (const stroke of visible()) trace(stroke);
    attach.disabled = visible().every((stroke) => stroke.pen === "eraser");
  }
  function pointOf({ clientX, clientY }) {
    const { left, top, width, height } = canvas.getBoundingClientRect(); // the phone may have been turned
    return [((clientX - left) / width) * canvas.width, ((clientY - top) / height) * canvas.height].map(
      (pixels) => pixels / PIXELS_PER_POINT,
    );
  }

  canvas.addEventListener("pointerdown", (event) => {
    if (pointer !== null || event.button) return; // a resting palm
    canvas.setPointerCapture((pointer = event.pointerId));
    strokes.push({ pen, points: [pointOf(event)] });
    redraw();
  });
  canvas.addEventListener("pointermove", (event) => {
    if (event.pointerId !== pointer) return;
    const stroke = strokes.at(-1);
    const from = stroke.points.length - 1;
    const moves = event.getCoalescedEvents?.() ?? [];
    stroke.points.push(...(moves.length ? moves : [event]).map(pointOf));
    trace(stroke, from);
  });
  canvas.addEventListener("lostpointercapture", ({ pointerId }) => pointerId === pointer && (pointer = null));
  dialog.addEventListener("click", async ({ target }) => {
    const { pen: chosen, sketch: action } = target.closest("button")?.dataset ?? {};
    pen = chosen ?? pen;
    for (const button of dialog.querySelectorAll("[data-pen]")) button.ariaPressed = button.dataset.pen === pen;
    if (action === "undo") strokes.pop();
    if (action === "clear") strokes.push(null);
    if (action === "attach") file = new File([await encoded(canvas, "image/png")], "sketch.png", { type: "image/png" });
    if (action === "attach" || action === "cancel") dialog.close();
    else if (action) redraw();
  });
  redraw();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve({ file, strokes });
    }),
  );
}
