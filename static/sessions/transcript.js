// Fetching parts of the transcript: what is new after a turn, and older messages on scrolling.

import { settled } from "../markdown/render.js";

export const parse = (html) => new DOMParser().parseFromString(html, "text/html");

// Longer with each try, and over at once when the network is back.
export function pause(tries) {
  return new Promise((resolve) => {
    setTimeout(resolve, Math.min(1000 + 500 * tries, 10_000));
    addEventListener("online", resolve, { once: true });
  });
}

// A document with the messages asked for, or null if this page is out of date, as after signing
// out. If `patient`, it waits out a broken connection.
export async function fetchChanges(address, query, patient) {
  for (let tries = 0; ; tries++) {
    try {
      const response = await fetch(`${address}?${new URLSearchParams(query)}`);
      if (response.status >= 500) throw new Error(response.statusText);
      if (!response.ok || response.redirected) return null;
      return parse(await response.text());
    } catch (error) {
      if (!patient) throw error;
      await pause(tries);
    }
  }
}

export function loadEarlierOnScroll(link, transcript, address) {
  const observer = new IntersectionObserver(
    async (entries) => {
      if (!entries.at(-1).isIntersecting) return; // a busy page gets several at once
      observer.disconnect();
      const before = transcript.querySelector("[data-id]").dataset.id;
      const older = (await fetchChanges(address, { before }, true))?.getElementById("transcript");
      if (!older) return;
      const first = transcript.querySelector("[data-id]"); // a turn may have redrawn it meanwhile
      const top = first.getBoundingClientRect().top;
      transcript.prepend(...older.children);
      const hasMore = "more" in older.dataset;
      if (hasMore) link.querySelector("a").search = `?before=${transcript.firstElementChild.dataset.id}`;
      else link.remove();
      scrollBy(0, first.getBoundingClientRect().top - top);
      await settled();
      if (hasMore) observer.observe(link);
    },
    { rootMargin: "400px" },
  );
  observer.observe(link);
}
