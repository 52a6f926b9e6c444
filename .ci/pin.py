"""Rewrite the pinned versions in pyproject.toml. Arguments go to `uv pip compile`.

python .ci/pin.py                           pin what is new, drop what is unused, keep the rest
python .ci/pin.py --upgrade-package openai  move one package
python .ci/pin.py --upgrade                 move them all
"""

import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

PYPROJECT = Path(__file__).resolve().parents[1] / "pyproject.toml"
PINS = re.compile(r"^constraint-dependencies = \[$.*?^\]$", re.M | re.S)
OPTIONS = "--quiet --universal --python-version=3.11 --all-extras --no-header --no-annotate"


def main(arguments: list[str]) -> int:
    text = PYPROJECT.read_text(encoding="utf-8")
    project = tomllib.loads(text)
    groups = [f"--group={name}" for name in project["dependency-groups"]]
    with tempfile.TemporaryDirectory() as folder:
        # Resolved without the constraints. uv prefers the versions already in its output file.
        Path(folder, "pyproject.toml").write_text(PINS.sub("", text), encoding="utf-8")
        output = Path(folder, "pins.txt")
        output.write_text("\n".join(project["tool"]["uv"]["constraint-dependencies"]))
        command = ["uv", "pip", "compile", "pyproject.toml", f"--output-file={output}"]
        if status := subprocess.call([*command, *OPTIONS.split(), *groups, *arguments], cwd=folder):
            return status
        pins = "".join(f'    "{line}",\n' for line in output.read_text().splitlines())
    PYPROJECT.write_text(PINS.sub(f"constraint-dependencies = [\n{pins}]", text), encoding="utf-8")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
