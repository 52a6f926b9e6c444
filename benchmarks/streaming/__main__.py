"""Peldaño, LiteLLM's proxy and the bare upstream under the same load.

python -m benchmarks.streaming --litellm PATH/TO/bin/litellm
"""

import argparse
import math
import resource
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import psutil
import uvloop

from benchmarks.streaming import contenders
from benchmarks.streaming.contenders import Contender
from benchmarks.streaming.load import Timing, open_streams
from benchmarks.streaming.upstream import LONG
from tests.support import postgres
from tests.support.installation import Installation

WARM_UP, ALONE = 5, 5  # streams that are not measured; single streams, one after another
HEADER = (
    "| Streams | Contender | First token p95 | Last token to end p95 | CPU a turn | Memory "
    "| Received | Failed |\n|---|---|---|---|---|---|---|---|"
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--litellm", help="the proxy's command, in an environment of its own")
    parser.add_argument("--streams", type=int, nargs="+", default=[1, 50, 200, 500])
    parser.add_argument("--rounds", type=int, default=3, help="the median round is reported")
    parser.add_argument("--no-postgres", action="store_true")
    parser.add_argument("--ways", nargs="+", choices=contenders.WAYS, default=contenders.WAYS)
    parser.add_argument("--long", action="store_true", help="a reply of 1,000 tokens of maths")
    options = parser.parse_args()
    _soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 16_384), hard))
    with ExitStack() as stack:
        field = _start(stack, options)
        for contender in field:
            uvloop.run(open_streams(contender.asks(WARM_UP)))
        print(HEADER)
        for streams in options.streams:
            # In turns, so that a slow minute of the machine falls on all of them.
            rounds = [[_round(each, streams) for each in field] for _ in range(options.rounds)]
            for contender, own in zip(field, zip(*rounds, strict=True), strict=True):
                print(_row(contender, streams, own), flush=True)


def _start(stack: ExitStack, options: argparse.Namespace) -> list[Contender]:
    scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    script = Path(__file__).with_name("upstream.py")
    source = stack.enter_context(Installation(scratch / "upstream", (sys.executable, script)))
    process = source.start()
    upstream = process.says(r"http\S+/v1")[0]
    turns = WARM_UP + options.rounds * sum(ALONE if n == 1 else n for n in options.streams)
    question = f"{contenders.QUESTION} {LONG}" if options.long else contenders.QUESTION
    sites = {"SQLite": Installation(scratch / "sqlite")}
    if not options.no_postgres:
        url = stack.enter_context(postgres.Postgres()).new_database()
        sites["PostgreSQL"] = Installation(scratch / "postgres", DATABASE_URL=url)
    field = contenders.bare(upstream, process.pid, question)
    for name, site in sites.items():
        started = contenders.peldano(name, site, upstream, question, options.ways, turns)
        field += stack.enter_context(started)
    if options.litellm:
        proxy = Installation(scratch / "litellm", (Path(options.litellm).absolute(),))
        field.append(stack.enter_context(contenders.litellm(proxy, upstream, question)))
    time.sleep(8)  # each finishes loading what it loads in the background
    return field


def _row(contender: Contender, streams: int, rounds: Sequence[tuple[float, ...]]) -> str:
    *measures, failures = zip(*rounds, strict=True)
    first, tail, cpu, memory, size = map(median, measures)
    spread = f"{min(measures[0]):,.0f}–{max(measures[0]):,.0f}"
    return (
        f"| {streams} | {contender.name} | {first:,.0f} ms ({spread}) | {tail:,.0f} ms "
        f"| {cpu:.1f} ms | {memory:.0f} MB | {size:.1f} KB | {sum(failures):.0f} |"
    )


def _round(contender: Contender, streams: int) -> tuple[float, ...]:
    process = psutil.Process(contender.pid)
    stored = contender.stored_replies() if contender.stored_replies else 0
    before = sum(process.cpu_times()[:2])
    timings: list[Timing] = []
    for _ in range(ALONE if streams == 1 else 1):
        timings += uvloop.run(open_streams(contender.asks(streams)))
    cpu = (sum(process.cpu_times()[:2]) - before) / len(timings)
    good = [timing for timing in timings if timing.ok]
    kept = contender.stored_replies() - stored if contender.stored_replies else len(good)
    return (
        _p95([timing.first_token for timing in good]) * 1000,
        _p95([timing.tail for timing in good]) * 1000,
        cpu * 1000,
        _peak_memory(process) / 2**20,
        median(timing.size for timing in timings) / 1000,
        len(timings) - min(len(good), kept),
    )


def _peak_memory(process: psutil.Process) -> int:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024


def _p95(values: list[float]) -> float:
    return sorted(values)[math.ceil(0.95 * len(values)) - 1] if values else math.nan


if __name__ == "__main__":
    main()
