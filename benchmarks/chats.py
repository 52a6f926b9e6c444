"""Reading a ChatGPT export, against `json.load`: `python -m benchmarks.chats [MEGABYTES]`.

Each measurement is a process of its own: the CPU time of the reading, and the peak memory of the
whole process, Django included for ours. Hostile files are then read under a memory cap.
"""

import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
import uuid
import zipfile
from pathlib import Path

MB = 1024**2
MEMORY_CAP = 512 * MB
WORDS = "the limit of a función is größer than x² when we add two parts and check each step".split()  # noqa: SIM905


def chat(rng):
    """With the fields of a real export: ten to forty messages, some of them regenerated."""
    parent = str(uuid.UUID(int=rng.getrandbits(128)))
    mapping = {parent: {"id": parent, "message": None, "parent": None, "children": []}}
    for number in range(rng.randint(10, 40)):
        role = "assistant" if number % 2 else "user"
        for _version in range(1 + (rng.random() < 0.1)):
            key = str(uuid.UUID(int=rng.getrandbits(128)))
            text = " ".join(rng.choices(WORDS, k=rng.randint(5, 400 if number % 2 else 60)))
            message = {
                "id": key,
                "author": {"role": role, "name": None, "metadata": {}},
                "create_time": 1772442000.25 + number,
                "update_time": None,
                "content": {"content_type": "text", "parts": [text]},
                "status": "finished_successfully",
                "weight": 1.0,
                "metadata": {"model_slug": "auto", "citations": [], "request_id": key},
                "recipient": "all",
            }
            mapping[key] = {"id": key, "message": message, "parent": parent, "children": []}
            mapping[parent]["children"].append(key)
        parent = key
    return {"id": parent, "title": "A chat", "mapping": mapping, "current_node": parent}


def write_export(path, size):
    rng = random.Random(1)
    with path.open("w") as file:
        while file.tell() < size:
            file.write((", " if file.tell() else "[") + json.dumps(chat(rng)))
        file.write("]")


def write_bomb(path, opening, filling, megabytes):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("conversations.json", "w") as member,
    ):
        member.write(opening)
        for _ in range(megabytes):
            member.write(filling * (MB // len(filling)))


def work(how, path):
    """In the child process."""
    if how != "json.load":
        from django.apps import apps

        apps.populate([])
        from apps.core.errors import AppError
        from apps.transcripts.readers.export import Export
    if how == "capped":
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    start = time.process_time()
    with Path(path).open("rb") as file:
        if how == "json.load":
            outcome = len(json.load(file))
        else:
            try:
                outcome = sum(1 for _chat in Export(file))
            except AppError as error:
                outcome = error.detail
    seconds = time.process_time() - start
    print(json.dumps([seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, outcome]))


def measure(how, path, times=3):
    environment = {
        "DJANGO_SETTINGS_MODULE": "config.settings",
        "PELDANO_DATA_DIR": str(path.parent),
    }
    command = [sys.executable, "-m", "benchmarks.chats", how, str(path)]
    runs = (subprocess.check_output(command, env=os.environ | environment) for _ in range(times))
    return min(map(json.loads, runs))


def measure_command(path):
    """CPU seconds and peak memory of a dry run, from its start to the end of its output."""
    command = [sys.executable, "manage.py", "import", str(path), "--dry-run"]
    environment = os.environ | {"PELDANO_DATA_DIR": str(path.parent)}
    child = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    _pid, status, usage = os.wait4(child.pid, 0)
    assert status == 0
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main(megabytes):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "export")
        ours = []
        for size in (megabytes / 10, megabytes):
            write_export(path, size * MB)
            ours.append(measure("stream", path))
            seconds, memory, count = ours[-1]
            plain_seconds, plain_memory, plain_count = measure("json.load", path)
            assert count == plain_count
            print(f"{size:.0f} MB, {count} chats: {seconds:.2f} s and {memory:.0f} MB;", end=" ")
            print(f"json.load {plain_seconds:.2f} s and {plain_memory:.0f} MB;", end=" ")
            print(f"ratios {seconds / plain_seconds:.2f} and {memory / plain_memory:.2f}")
            seconds, memory = min(measure_command(path) for _ in range(3))
            print(f"  The whole `peldano import --dry-run`: {seconds:.2f} s and {memory:.0f} MB")
        print(f"Ten times the input takes {ours[1][0] / ours[0][0]:.1f} times as long.")
        for name, *bomb in [
            ("1.1 GB of spaces", b"[", b" ", 1100),
            ("a string of 200 MB", b'[{"title": "', b"a", 200),
            ("200 MB of opening brackets", b"", b"[", 200),
            ("200 MB of empty objects", b'[{"mapping": [', b"{},", 200),
            ("200 MB of nulls", b"[", b"null,", 200),
        ]:
            write_bomb(path, *bomb)
            seconds, memory, outcome = measure("capped", path, times=1)
            print(f"A zip of {name}: {seconds:.2f} s, {memory:.0f} MB: {outcome}")


if __name__ == "__main__":
    if len(sys.argv) == 3:
        work(*sys.argv[1:])
    else:
        main(int(sys.argv[1]) if sys.argv[1:] else 200)
