"""Lessons while a class uploads its book: `python -m benchmarks.uploads`.

Thirty pupils upload a generated PDF of 300 pages and 20 MB at the same moment, while others take
turns against the loopback upstream of `benchmarks.streaming`. With `--distinct`, each has a
different file.
"""

import argparse
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from statistics import median

import httpx
import psutil
import uvloop

from benchmarks.passages import prose
from benchmarks.streaming import contenders, upstream
from benchmarks.streaming.load import open_streams
from tests.support.installation import Installation
from tests.support.pdfs import pdf_of, typeset

PAGES, BYTES = 300, 20 * 2**20
STREAMS, ROUNDS = 10, 30  # turns at a time, and the most rounds of them


def upload(url, headers, book):
    """Returns once the book has been read."""
    with httpx.Client(base_url=url, headers=headers, timeout=600, trust_env=False) as api:
        project = api.get("/api/projects").json()["results"][0]["id"]
        sent = api.post(f"/api/projects/{project}/materials", files={"file": ("Book.pdf", book)})
        job = f"/api/jobs/{sent.raise_for_status().json()['job_id']}"
        while (status := api.get(job).json()["status"]) in ("pending", "running"):
            time.sleep(1)
        assert status == "completed", status
    return time.perf_counter()


def upload_together(senders, book, distinct):
    """Runs in a process of its own, so that sending does not delay the timing of the turns."""
    with ThreadPoolExecutor(len(senders)) as pool:
        uploads = [
            pool.submit(upload, url, headers, book + b"\n" * n * distinct)
            for n, (url, headers) in enumerate(senders)
        ]
    return max(each.result() for each in uploads)


def first_tokens(server):
    timings = uvloop.run(open_streams(server.asks(STREAMS)))
    assert all(timing.ok for timing in timings)
    return [1000 * timing.first_token for timing in timings]


def megabytes(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 2**20


def measure(site, server, pupils, distinct):
    padding = b"\n%" + b"x" * (BYTES // PAGES)
    book = pdf_of(*(typeset(prose(30)) + padding for _ in range(PAGES)))
    first_tokens(server)  # warms the server up
    quiet = first_tokens(server) + first_tokens(server)
    process = psutil.Process(server.pid)
    disk, cpu, began = megabytes(site.data), process.cpu_times(), time.perf_counter()
    busy = []
    senders = [(ask.url.partition("/api/")[0], ask.headers) for ask in server.asks(pupils)]
    with ProcessPoolExecutor(1) as pool:
        uploads = pool.submit(upload_together, senders, book, distinct)
        while len(busy) < STREAMS * ROUNDS and not uploads.done():
            busy += first_tokens(server)
    taken = uploads.result() - began
    spent = [after - before for before, after in zip(cpu, process.cpu_times(), strict=True)]
    print(f"{pupils} uploads read in {taken:.1f} s; {megabytes(site.data) - disk:.0f} MB stored")
    print(f"CPU: {sum(spent[:2]):.1f} s in the server, {sum(spent[2:4]):.1f} s in its children")
    for name, times in [("before", quiet), ("meanwhile", busy)]:
        print(f"First token {name}: median {median(times):.0f} ms, slowest {max(times):.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pupils", type=int, default=30)
    parser.add_argument("--distinct", action="store_true")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(Path(folder, "upstream"), (sys.executable, upstream.__file__)) as source,
    ):
        address = source.start().says(r"http\S+/v1")[0]
        site = Installation(Path(folder, "site"))
        learners = options.pupils + STREAMS * (ROUNDS + 3)
        with contenders.peldano("", site, address, contenders.QUESTION, ["button"], learners) as [
            server
        ]:
            measure(site, server, options.pupils, options.distinct)


if __name__ == "__main__":
    main()
