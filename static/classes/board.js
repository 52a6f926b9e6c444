// The board redraws itself as pupils answer. This keeps the teacher's place, and adds arrow keys.

const live = document.getElementById("live");
const liveText = live.lastElementChild.textContent;
const isPoll = (event) => event.detail.requestConfig?.elt.closest("#poll");

document.addEventListener("htmx:beforeRequest", (event) => {
  if (isPoll(event) && document.hidden) event.preventDefault();
});

for (const name of ["htmx:beforeOnLoad", "htmx:sendError"]) {
  document.addEventListener(name, (event) => {
    if (!isPoll(event)) return;
    const { status, responseURL } = event.detail.xhr;
    // A sign-in that has ended answers with the sign-in page.
    const isLive = [200, 204].includes(status) && responseURL.includes("/changes");
    live.className = `badge ${isLive ? "success" : "error"}`;
    live.lastElementChild.textContent = isLive ? liveText : live.dataset.stale;
    if (!isLive) event.preventDefault();
    else if (status === 200) keepPlace();
  });
}

function keepPlace() {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const kept = [
    ...all("main details[id]").map(({ id, open }) => [id, { open }]),
    ...all("[data-keeps-scroll]").map(({ id, scrollLeft, scrollTop }) => [id, { scrollLeft, scrollTop }]),
  ];
  const focused = document.activeElement.id;
  const restore = () => {
    for (const [id, state] of kept) Object.assign(document.getElementById(id) ?? {}, state);
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  };
  document.getElementById("poll").addEventListener("htmx:afterSwap", restore, { once: true });
}

const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

document.addEventListener("keydown", (event) => {
  const cell = event.target.closest(".matrix tbody :is(td, th)");
  if (!cell || !MOVES[event.key] || event.altKey || event.metaKey) return;
  const [down, right] = MOVES[event.key];
  const row = cell.closest("tbody").rows[cell.parentElement.sectionRowIndex + down];
  row?.cells[cell.cellIndex + right]?.querySelector("a")?.focus();
  event.preventDefault();
});
