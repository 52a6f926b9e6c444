"""The bell: a school signs in while other lessons are under way.

python -m benchmarks.bell [--sign-ins 100] [--seconds 10] [--postgres]
"""

import argparse
import asyncio
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import aiohttp
import psutil

from benchmarks.streaming import contenders
from benchmarks.streaming.load import Ask, Timing, open_streams
from tests.support import postgres
from tests.support.installation import Installation

PASSWORD = "seven steps up"
CSRF = "a" * 32
TURNS_A_SECOND = 2
HEADER = (
    "| | First token, median | Worst | Failed turns | Sign-in, median | Worst | Refused | Cores |\n"
    "|---|---|---|---|---|---|---|---|"
)
# One real hash, shared: each sign-in still has to compute it.
ADD_PUPILS = f"""
from django.contrib.auth.hashers import make_password
from apps.accounts.joining import add_user
from apps.accounts.models import User
for number in range({{count}}):
    add_user('pupil' + str(number), 'School')
User.objects.filter(username__startswith='pupil').update(password=make_password({PASSWORD!r}))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sign-ins", type=int, default=100)
    parser.add_argument("--seconds", type=int, default=10)
    parser.add_argument("--postgres", action="store_true")
    options = parser.parse_args()
    turns = TURNS_A_SECOND * options.seconds
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        script = Path(__file__).parent / "streaming" / "upstream.py"
        source = stack.enter_context(Installation(scratch / "upstream", (sys.executable, script)))
        upstream = source.start().says(r"http\S+/v1")[0]
        site = Installation(scratch / "site")
        if options.postgres:
            site.environment["DATABASE_URL"] = stack.enter_context(
                postgres.Postgres()
            ).new_database()
        learners = 3 * turns
        started = contenders.peldano("", site, upstream, contenders.QUESTION, ["button"], learners)
        [server] = stack.enter_context(started)
        site.python(ADD_PUPILS.format(count=options.sign_ins))
        url, process = site.processes[-1].url, psutil.Process(server.pid)
        asyncio.run(open_streams(server.asks(5)))  # warm up

        print(HEADER)
        for name, sign_ins in (("Quiet", 0), ("Bell", options.sign_ins)):
            began, before = time.perf_counter(), sum(process.cpu_times()[:2])
            lessons, waits = asyncio.run(_ring(url, server.asks(turns), sign_ins, options.seconds))
            cores = (sum(process.cpu_times()[:2]) - before) / (time.perf_counter() - began)
            first = _columns([each.first_token if each.ok else None for each in lessons])
            print(f"| {name} | {first} | {_columns(waits)} | {cores:.2f} |")


async def _ring(
    url: str, asks: list[Ask], sign_ins: int, seconds: int
) -> tuple[list[Timing], list[float | None]]:
    connector, no_cookies = aiohttp.TCPConnector(limit=0), aiohttp.DummyCookieJar()
    async with aiohttp.ClientSession(url, connector=connector, cookie_jar=no_cookies) as client:
        return await asyncio.gather(
            asyncio.gather(*(_turn(ask, n / TURNS_A_SECOND) for n, ask in enumerate(asks))),
            asyncio.gather(*(_sign_in(client, n, n * seconds / sign_ins) for n in range(sign_ins))),
        )


async def _turn(ask: Ask, delay: float) -> Timing:
    await asyncio.sleep(delay)
    return (await open_streams([ask]))[0]


async def _sign_in(client: aiohttp.ClientSession, number: int, delay: float) -> float | None:
    """How long it took, if it succeeded."""
    await asyncio.sleep(delay)
    form = {"username": f"pupil{number}", "password": PASSWORD, "csrfmiddlewaretoken": CSRF}
    began, cookie = time.perf_counter(), {"Cookie": f"csrftoken={CSRF}"}
    async with client.post("/login", data=form, headers=cookie, allow_redirects=False) as response:
        return time.perf_counter() - began if response.status == 302 else None


def _columns(seconds: list[float | None]) -> str:
    good = [each for each in seconds if each is not None]
    times = f"{median(good):.2f} s | {max(good):.2f} s" if good else "– | –"
    return f"{times} | {len(seconds) - len(good)}"


if __name__ == "__main__":
    main()
