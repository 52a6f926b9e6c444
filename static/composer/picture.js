// A phone's photo is several megabytes, and says where it was taken. A redrawn copy is neither.

const MAX_SIDE = 1600;
const QUALITY = 0.85;
const MAX_PNG_BYTES = 400_000;

export const encoded = (canvas, type) => new Promise((resolve) => canvas.toBlob(resolve, type, QUALITY));

// The same file if this browser cannot decode it, as most cannot HEIC. The server may.
export async function shrink(file) {
  const canvas = await redrawn(file).catch(() => null);
  if (!canvas) return file;
  const png = file.type === "image/png" && (await encoded(canvas, "image/png")); // sharper for a screenshot
  const blob = png && png.size <= MAX_PNG_BYTES ? png : await encoded(canvas, "image/jpeg");
  if (!blob) return file; // out of memory
  return new File([blob], blob === png ? "picture.png" : "picture.jpg", { type: blob.type });
}

export const asJpegAddress = async (file) => (await redrawn(file)).toDataURL("image/jpeg", QUALITY);

async function redrawn(file) {
  const image = await createImageBitmap(file);
  const scale = Math.min(1, MAX_SIDE / Math.max(image.width, image.height));
  const [width, height] = [image.width, image.height].map((side) => Math.max(1, Math.round(side * scale)));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = Object.assign(canvas.getContext("2d"), { fillStyle: "white", imageSmoothingQuality: "high" });
  context.fillRect(0, 0, width, height); // or what is transparent would turn black
  context.drawImage(image, 0, 0, width, height);
  image.close();
  return canvas;
}
