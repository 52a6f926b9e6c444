import asyncio
import threading

import pytest

from apps.core import database


@pytest.fixture(autouse=True)
def one_thread(settings, db):
    settings.DATABASE_THREADS = 1


def test_the_loop_stands_still_for_quick_work(monkeypatch):
    monkeypatch.setattr(database, "MAX_LOOP_PAUSE", 60)
    order = []

    async def main():
        await database.in_database(int)  # waits for any slow work of an earlier test
        asyncio.get_running_loop().call_soon(order.append, "loop")
        await database.in_database(order.append, "work")
        await asyncio.sleep(0)

    asyncio.run(main())
    assert order == ["work", "loop"]


def test_the_loop_goes_on_beside_slow_work_and_those_behind_it_wait_without_a_pause(monkeypatch):
    gate, pauses, wait = threading.Event(), [], database.wait
    monkeypatch.setattr(database, "wait", lambda *args: pauses.append(1) or wait(*args))

    async def main():
        slow = asyncio.create_task(database.in_database(gate.wait, 60))
        behind = [asyncio.create_task(database.in_database(str, n)) for n in range(3)]
        await asyncio.sleep(0)
        assert len(pauses) <= 1
        behind.pop().cancel()
        gate.set()
        return await asyncio.gather(slow, *behind)

    assert asyncio.run(main()) == [True, "0", "1"]


@pytest.mark.parametrize("pause", [0, 60])
def test_an_error_reaches_the_caller(monkeypatch, pause):
    monkeypatch.setattr(database, "MAX_LOOP_PAUSE", pause)
    with pytest.raises(ValueError, match="seven"):
        asyncio.run(database.in_database(int, "seven"))
