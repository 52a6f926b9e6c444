"""Bytes and seconds until a page is drawn, in Chromium at 1.6 Mbit/s with 150 ms of latency.

    python -m benchmarks.page_weight [--rounds 3] [--files]

A cold visit has an empty browser cache. Drawn means loaded, with every formula, figure and font.
"""

import argparse
import json
import shutil
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import BrowserContext, sync_playwright

from tests.support.installation import Installation

NETWORK = {"offline": False, "latency": 150, "downloadThroughput": 2e5, "uploadThroughput": 93750}
# Chromium neither slows nor counts what a service worker fetches, so none may register.
PHONE = {"viewport": {"width": 390, "height": 844}, "service_workers": "block"}
_ENROL = r"""
import json
from django.test import Client
from apps.accounts.joining import add_user
from apps.projects.models import Project
from apps.projects.syllabus import replace_syllabus
from apps.sessions.lifecycle import start_session
from apps.sessions.models import Message
from benchmarks.streaming.upstream import LONG_REPLY

user = add_user("learner", "School")
figure = {"type": "fraction", "caption": "Three quarters", "items": [{"parts": 4, "shaded": 3}]}
others = [f"```figure\n{json.dumps(figure)}\n```", "```python\nx = 1\n```", r"*Water*: $\ce{H2O}$"]
maths = ["".join(LONG_REPLY)] * 100
sessions = []
for replies in (maths, maths + others):
    project = Project.objects.create(owner=user, topic=f"Roots {len(sessions)}")
    replace_syllabus(project, ["Quadratics"])
    sessions.append((session := start_session(project)).pk)
    said = [each for reply in replies for each in [("user", "How?"), ("assistant", reply)]]
    Message.objects.bulk_create(Message(session=session, role=r, content=c) for r, c in said)
(browser := Client()).force_login(user)
print(json.dumps([browser.cookies["peldano_session"].value, sessions]))
"""
_DRAWN = """async () => {
  const frame = () => new Promise(requestAnimationFrame);
  while (document.querySelector("markdown-text:not(.rendered, :empty)")) await frame();
  await frame();
  await document.fonts.ready;
  return performance.now() / 1000;
}"""
_FILES = """() => ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type))
  .map((file) => [file.name, file.transferSize, file.startTime, file.responseEnd])"""


def visit(context: BrowserContext, address: str, list_files: bool) -> tuple[float, float]:
    """Kilobytes, headers included, and seconds."""
    with context.new_page() as page:
        devtools, sizes = context.new_cdp_session(page), []
        devtools.on("Network.loadingFinished", lambda done: sizes.append(done["encodedDataLength"]))
        devtools.send("Network.enable")
        devtools.send("Network.emulateNetworkConditions", NETWORK)
        page.goto(address, timeout=120_000)
        seconds = page.evaluate(_DRAWN)
        page.wait_for_load_state("networkidle")
        for name, size, start, end in page.evaluate(_FILES) if list_files else []:
            print(f"{start:6.0f} to {end:5.0f} ms {size:7} {name}")
        return sum(sizes) / 1000, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--files", action="store_true", help="list what each cold visit fetches")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        sync_playwright() as playwright,
        Installation(Path(folder)) as site,
    ):
        cookie, (maths, mixed) = json.loads(site.python(_ENROL))
        address = site.serve().url
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print("| Page | Cold | Second visit |\n|---|---|---|")
        for name, path in [
            ("Sign-in", "/login"),
            ("A maths lesson of 200 messages", f"/sessions/{maths}"),
            ("The same with code, chemistry and figures", f"/sessions/{mixed}"),
        ]:
            cold, second = [], []
            for _ in range(options.rounds):
                with browser.new_context(**PHONE) as context:
                    if path != "/login":
                        signed_in = {"name": "peldano_session", "value": cookie, "url": address}
                        context.add_cookies([signed_in])
                    cold.append(visit(context, address + path, options.files))
                    second.append(visit(context, address + path, False))
            cells = [map(median, zip(*visits, strict=True)) for visits in (cold, second)]
            print(f"| {name} |", *(f"{size:.0f} KB, {time:.1f} s |" for size, time in cells))


if __name__ == "__main__":
    main()
