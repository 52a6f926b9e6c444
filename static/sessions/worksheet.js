// A phone's photo is shrunk before it is sent, so that it crosses a slow network quickly.

for (const form of document.querySelectorAll("form.worksheet")) {
  form.file.addEventListener("change", async () => {
    const [file] = form.file.files;
    if (!file) return;
    const small = await import("../composer/picture.js").then(({ shrink }) => shrink(file)).catch(() => file);
    if (form.file.files[0] !== file) return; // another was chosen meanwhile
    const transfer = new DataTransfer();
    transfer.items.add(small);
    form.file.files = transfer.files;
    form.dispatchEvent(new Event("shrunk"));
  });
  form.addEventListener("htmx:afterRequest", () => form.reset());
}
