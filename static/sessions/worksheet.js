// A phone's photo is shrunk before it is sent, so that it crosses a slow network quickly.

for (const form of document.querySelectorAll("form.worksheet")) {
  form.file.addEventListener("change", async () => {
    if (!form.file.files.length) return;
    const { shrink } = await import("../composer/picture.js");
    const transfer = new DataTransfer();
    transfer.items.add(await shrink(form.file.files[0]));
    form.file.files = transfer.files;
    form.dispatchEvent(new Event("shrunk"));
  });
  form.addEventListener("htmx:afterRequest", () => form.reset());
}
