// Streams from a fetch response. EventSource can neither POST nor send headers.

// `heard` is called for any bytes, also those of a comment.
export async function* readLines(response, heard) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { value, done } = await reader.read();
    if (done) return;
    heard?.();
    const lines = (rest + value).split(/\r?\n/);
    rest = lines.pop();
    yield* lines;
  }
}

// Server-sent events.
export async function* readEvents(response, heard) {
  let [name, data] = [undefined, []];
  for await (const line of readLines(response, heard)) {
    if (line.startsWith("event:")) name = line.slice(6).trim();
    if (line.startsWith("data:")) data.push(line.slice(5).trim());
    if (line) continue;
    if (data.length) yield { name, data: data.join("\n") };
    [name, data] = [undefined, []];
  }
}
