"""Which speech model is in force, and fetching it."""

import shutil
from importlib.util import find_spec
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext as _
from filelock import FileLock

from apps.core.errors import AppError
from apps.providers.types import Route

PREFIX = "local/whisper-"
SIZES = ("tiny", "base", "small")


def local_route() -> Route | None:
    """None without the extra. The address is a size, or the folder of a converted model."""
    if not find_spec("faster_whisper"):
        return None
    named = settings.SPEECH_MODEL
    return Route("local", PREFIX + Path(named).name[:100], base_url=named, metered=False)


def is_fetched(route: Route) -> bool:
    return route.base_url not in SIZES or _cached(route.base_url).exists()


def folder_of(route: Route) -> Path:
    """The model's folder. The first call downloads and converts it, which takes minutes."""
    if route.base_url in SIZES:
        return _fetched(route.base_url)
    folder = Path(route.base_url).expanduser()
    if not (folder / "model.bin").is_file():
        detail = _("PELDANO_SPEECH_MODEL must be %(sizes)s or a faster-whisper model's folder.")
        raise AppError("no_speech_model", detail % {"sizes": ", ".join(SIZES)}, status=503)
    return folder


def _cached(size: str) -> Path:
    """In Hugging Face's cache, where every data folder finds it."""
    import huggingface_hub as hub

    return hub.cached_assets_path("peldano", f"whisper-{size}") / "int8"


def _fetched(size: str) -> Path:
    import httpx2
    import huggingface_hub as hub

    target = _cached(size)
    with FileLock(target.with_suffix(".lock")):
        if target.exists():
            return target
        from apps.providers.speech.convert import FILES, convert

        source, draft = target.with_name("source"), target.with_suffix(".part")
        try:
            for name in FILES:
                hub.hf_hub_download(f"openai/whisper-{size}", name, local_dir=source)
            convert(source, draft)
        except (httpx2.HTTPError, OSError):
            detail = _(
                "The speech model could not be downloaded from Hugging Face. "
                "Check the server's connection and free disk space, and try again."
            )
            raise AppError("download_failed", detail, status=502) from None
        draft.replace(target)
        shutil.rmtree(source, ignore_errors=True)
    return target
