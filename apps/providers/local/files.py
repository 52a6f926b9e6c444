"""The models that can be downloaded, and which file is in force."""

from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.utils.formats import number_format


@dataclass(frozen=True)
class LocalModel:
    name: str
    repository: str
    filename: str
    size: int  # of the download, in bytes

    @property
    def path(self) -> Path:
        return settings.DATA_DIR / "models" / f"{self.name}.gguf"

    @property
    def stated_size(self) -> str:
        return size_in_words(self.size)


DEFAULT = LocalModel("Qwen3-4B", "Qwen/Qwen3-4B-GGUF", "Qwen3-4B-Q4_K_M.gguf", 2_500_000_000)
TINY = LocalModel("tiny", "HuggingFaceTB/SmolLM2-135M-Instruct", "model.safetensors", 270_000_000)


def file_in_force(named: str) -> Path | None:
    """The file that the operator named, or else the best one that was downloaded."""
    if named.lower() in ("tiny", "local/tiny"):
        return TINY.path  # fetched on first use, if need be
    candidates = [Path(named).expanduser()] if named else [DEFAULT.path, TINY.path]
    return next((path for path in candidates if path.is_file()), None)


def size_in_words(size: int) -> str:
    """In the decimal units that Hugging Face states; Django's filesizeformat counts in 1024s."""
    return f"{number_format(round(size / 1e9, 1), 1)} GB" if size >= 1e9 else f"{size // 10**6} MB"
