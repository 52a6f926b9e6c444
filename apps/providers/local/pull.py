"""Getting a local model into the data folder."""

import errno
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _
from filelock import FileLock

from apps.core.errors import AppError
from apps.providers.local.download import Progress, download
from apps.providers.local.files import TINY, LocalModel


def pull(model: LocalModel, progress: Progress) -> Path:
    """After this, the model is ready for use. A second call goes on where the first stopped."""
    with _making(model, model.path) as missing:
        if missing and model == TINY:
            draft = model.path.with_suffix(".part")
            shutil.copyfile(cached_tiny(progress), draft)
            draft.replace(model.path)
        elif missing:
            download(model.repository, model.filename, model.path, progress)
    return model.path


def cached_tiny(progress: Progress = lambda done, size: None) -> Path:
    """The tiny model in Hugging Face's cache, where every data folder finds it."""
    import huggingface_hub as hub

    target = hub.cached_assets_path("peldano", "SmolLM2-135M-Instruct", "q8") / TINY.path.name
    with _making(TINY, target) as missing:
        if missing:
            from apps.providers.local.convert import convert

            weights, draft = target.with_name(TINY.filename), target.with_suffix(".part")
            if not weights.exists():
                download(TINY.repository, TINY.filename, weights, progress)
            template = _read("tokenizer_config.json")["chat_template"]
            convert(weights, _read("config.json"), _read("tokenizer.json"), template, draft)
            draft.replace(target)
            weights.unlink()
    return target


def _read(filename: str) -> Any:
    import huggingface_hub as hub

    with hub.utils.disable_progress_bars():
        return json.loads(Path(hub.hf_hub_download(TINY.repository, filename)).read_bytes())


@contextmanager
def _making(model: LocalModel, target: Path) -> Iterator[bool]:
    """Lets one process at a time make the file, and tells it whether that is still to do."""
    import httpx2

    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock")):
            yield not target.exists()
    except (httpx2.HTTPError, OSError) as error:
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EACCES, errno.EROFS):
            detail = _("The model could not be saved: the disk is full or may not be written to.")
            raise AppError("disk_full", detail) from None
        detail = _(
            "%(model)s could not be downloaded from Hugging Face. Check the connection and "
            "try again; the download goes on where it stopped."
        )
        raise AppError("download_failed", detail % {"model": model.name}, status=502) from None
