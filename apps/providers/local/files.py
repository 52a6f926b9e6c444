"""The models that can be downloaded, and which file is in force."""

from dataclasses import dataclass
from pathlib import Path

from django.conf import settings


@dataclass(frozen=True)
class LocalModel:
    name: str
    repository: str
    filename: str
    size: int  # of the download, in bytes

    @property
    def path(self) -> Path:
        return settings.DATA_DIR / "models" / f"{self.name}.gguf"


DEFAULT = LocalModel("Qwen3-4B", "Qwen/Qwen3-4B-GGUF", "Qwen3-4B-Q4_K_M.gguf", 2_500_000_000)
TINY = LocalModel("tiny", "HuggingFaceTB/SmolLM2-135M-Instruct", "model.safetensors", 270_000_000)


def file_in_force(named: str) -> Path | None:
    """The file that the operator named, or else the best one that was downloaded."""
    if named.lower() in ("tiny", "local/tiny"):
        return TINY.path  # fetched on first use, if need be
    candidates = [Path(named).expanduser()] if named else [DEFAULT.path, TINY.path]
    return next((path for path in candidates if path.is_file()), None)
