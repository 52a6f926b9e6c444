"""The browser's main-thread time for a 1,000-token maths reply, in a new lesson and a long one.

    python -m benchmarks.rendering [--earlier 50] [--rounds 3]

It drives the real lesson page in Chromium at 390 px, against a paced upstream on loopback.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from benchmarks.streaming.upstream import LONG
from tests.support.installation import Installation

_ENROL = """
import json
from apps.accounts.joining import add_user
from apps.projects.models import Project
from apps.projects.syllabus import replace_syllabus
from apps.sessions.lifecycle import start_session
from apps.sessions.models import Message
from benchmarks.streaming.upstream import LONG_REPLY
from django.test import Client

user, sessions = add_user("learner", "School"), []
for earlier in {lengths}:
    project = Project.objects.create(owner=user, topic=f"Roots {{len(sessions)}}")
    replace_syllabus(project, ["Quadratics"])
    sessions.append((session := start_session(project)).pk)
    said = [("assistant", "Solve $x^2 + 3x = 10$.")]
    said += [("user", "How?"), ("assistant", "".join(LONG_REPLY))] * earlier
    Message.objects.bulk_create(Message(session=session, role=r, content=c) for r, c in said)
(browser := Client()).force_login(user)
print(json.dumps([browser.cookies["peldano_session"].value, sessions]))
"""
_WAIT = """(selector) => new Promise((done) => {
  const id = setInterval(() => document.querySelector(selector) && done(clearInterval(id)), 500);
})"""
_SETTLED = """import(document.querySelector("link[href$='/render.js']").href)
  .then((renderer) => renderer.settled())"""


def measure(browser: Browser, address: str, session: int, cookie: str) -> tuple[float, float]:
    """Seconds of the main thread's CPU to open the lesson, and for one turn."""
    with browser.new_context(viewport={"width": 390, "height": 844}) as context:
        context.add_cookies([{"name": "peldano_session", "value": cookie, "url": address}])
        page = context.new_page()
        devtools = context.new_cdp_session(page)
        devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def spent() -> float:
            metrics = devtools.send("Performance.getMetrics")["metrics"]
            return float(next(each["value"] for each in metrics if each["name"] == "TaskDuration"))

        page.goto(f"{address}/sessions/{session}", timeout=120_000)
        page.evaluate(_SETTLED)
        page.wait_for_timeout(2000)
        opened = spent()
        while page.locator("#earlier").count():  # so that every earlier reply is in the page
            page.evaluate("scrollTo(0, 0)")
            page.wait_for_timeout(500)
        page.evaluate(_SETTLED)
        page.evaluate("scrollTo(0, document.body.scrollHeight)")
        page.wait_for_timeout(2000)
        page.fill("#composer textarea", LONG)
        page.click("#send")
        began = spent()
        page.evaluate(_WAIT, "#send[hidden]")
        page.evaluate(_WAIT, "#stop[hidden]")
        turn = spent() - began
        assert page.locator(".from-tutor").last.locator("math").count() > 50
        return opened, turn


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--earlier", type=int, default=50, help="such replies in the long lesson")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    lengths = [0, options.earlier] * options.rounds
    command = [sys.executable, "-m", "benchmarks.streaming.upstream"]
    upstream = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    assert upstream.stdout
    try:
        with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
            site = Installation(Path(folder))
            site.environment |= {
                "PELDANO_OPENAI_BASE_URL": upstream.stdout.readline().strip(),
                "PELDANO_OPENAI_API_KEY": "benchmark",
            }
            with site:
                cookie, sessions = json.loads(site.python(_ENROL.format(lengths=lengths)))
                address = site.serve().url
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                results = [measure(browser, address, pk, cookie) for pk in sessions]
    finally:
        upstream.terminate()
    new, long = ([median(column) for column in zip(*results[at::2], strict=True)] for at in (0, 1))
    print("| Earlier replies | Opening the lesson | The reply |\n|---|---|---|")
    for earlier, (opened, turn) in [(0, new), (options.earlier, long)]:
        print(f"| {earlier} | {opened:.2f} s | {turn:.2f} s |")
    print(f"\nThe reply costs {long[1] / new[1]:.2f} times as much in the long lesson.")


if __name__ == "__main__":
    main()
