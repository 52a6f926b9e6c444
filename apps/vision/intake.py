"""An uploaded file as upright sRGB pixels, whatever camera or program wrote it."""

import io
import threading
from contextlib import suppress
from typing import IO, TYPE_CHECKING

from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.limits import MB, too_large
from apps.vision.pdf import open_pdf

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_BYTES = 20 * MB
MAX_PIXELS = 64_000_000
MAX_SIDE_LENGTH = 1920
ACCEPT = "image/jpeg,image/png,image/webp,image/gif,image/heic,.heic,application/pdf"
_DECODERS = threading.BoundedSemaphore(2)  # each may hold a quarter of a gigabyte
_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"mif1", b"msf1")


def read_image(file: IO[bytes], side: int = MAX_SIDE_LENGTH) -> "Image":
    """The picture in RGB. It may be decoded smaller than it is, but not below `side`."""
    from PIL.Image import DecompressionBombError

    content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise too_large(MAX_BYTES)
    kind = _kind_of(content)
    try:
        with _DECODERS:
            return _first_page(content, side) if kind == "PDF" else _decoded(content, kind, side)
    except DecompressionBombError:
        raise _too_many_pixels() from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):  # each decoder has its own
        raise _damaged() from None


def as_jpeg(image: "Image", side: int = MAX_SIDE_LENGTH) -> tuple[bytes, tuple[int, int]]:
    """Shrunk to fit a square, never enlarged, with no metadata; and its size."""
    from PIL import Image

    if max(image.size) > side:
        image = image.resize(_fitted(image, side), Image.Resampling.LANCZOS)
    bare = image.copy()
    bare.info = {}
    out = io.BytesIO()
    bare.save(out, "JPEG", quality=85)
    return out.getvalue(), bare.size


def _kind_of(content: bytes) -> str:
    signatures = {
        "JPEG": content.startswith(b"\xff\xd8\xff"),
        "PNG": content.startswith(b"\x89PNG"),
        "GIF": content.startswith((b"GIF87a", b"GIF89a")),
        "WEBP": content.startswith(b"RIFF") and content[8:12] == b"WEBP",
        "HEIF": content[4:8] == b"ftyp" and content[8:12] in _HEIF_BRANDS,
        "PDF": b"%PDF-" in content[:1024],
    }
    for kind, matches in signatures.items():
        if matches:
            return kind
    if not content:
        raise AppError("empty_file", _("This file is empty. Choose the picture again."))
    raise AppError(
        "not_an_image",
        _("This file is not an image that can be read. Send a JPEG, PNG, WebP, GIF, HEIC or PDF."),
    )


def _decoded(content: bytes, kind: str, side: int) -> "Image":
    from PIL import Image, ImageOps

    if kind == "HEIF":
        from pi_heif import register_heif_opener

        register_heif_opener()
    image = Image.open(io.BytesIO(content), formats=[kind])
    if image.width * image.height > MAX_PIXELS:
        raise _too_many_pixels()
    # A JPEG decodes at a half, a quarter or an eighth of its size in far less time and memory.
    image.draft(None, _fitted(image, side))
    image.load()
    # Pillow turns the pixels first and then rewrites the metadata, which may be broken in any way.
    with suppress(Exception):
        ImageOps.exif_transpose(image, in_place=True)
    if max(image.size) > 2 * side:  # or each conversion below would copy all of it
        return _in_srgb(image.resize(_fitted(image, 2 * side), Image.Resampling.NEAREST))
    return _in_srgb(image)


def _fitted(image: "Image", side: int) -> tuple[int, int]:
    scale = side / max(image.size)
    return max(1, round(image.width * scale)), max(1, round(image.height * scale))


def _in_srgb(image: "Image") -> "Image":
    from PIL import Image

    profile = image.info.get("icc_profile")
    if image.mode.startswith("I"):
        image = _eight_bits(image)
    alpha = None
    if image.has_transparency_data:
        image = image if image.mode == "RGBA" else image.convert("RGBA")
        alpha = image.getchannel("A")
    if image.mode not in ("RGB", "CMYK", "L"):
        image = image.convert("RGB")
    if profile:
        image = _through_profile(image, profile)
    if image.mode != "RGB":
        image = image.convert("RGB")
    if alpha:
        return Image.composite(image, Image.new("RGB", image.size, "white"), alpha)
    return image


def _eight_bits(image: "Image") -> "Image":
    """Pillow's own conversion clips 16-bit grey at 255, which turns a photo white."""
    import numpy as np
    from PIL import Image

    values = np.asarray(image)
    grey = (values >> 8).astype(np.uint8)
    grey[values == image.info.get("transparency", -1)] = 255
    return Image.fromarray(grey)


def _through_profile(image: "Image", profile: bytes) -> "Image":
    from PIL import ImageCms

    try:
        srgb = ImageCms.createProfile("sRGB")
        return (
            ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB") or image
        )
    except ImageCms.PyCMSError:  # browsers, too, ignore a profile that does not fit
        return image


def _first_page(content: bytes, side: int) -> "Image":
    try:
        with open_pdf(io.BytesIO(content)) as pdf:
            return pdf.picture(1, max(side, MAX_SIDE_LENGTH // 2))
    except AppError as error:
        raise _damaged() if error.code == "damaged_pdf" else error from None


def _too_many_pixels() -> AppError:
    detail = _(
        "This image has too many pixels: the limit is %(count)d megapixels. Shrink it first."
    )
    return AppError("too_many_pixels", detail % {"count": MAX_PIXELS // 1_000_000})


def _damaged() -> AppError:
    detail = _("This file is damaged or was cut off. Save or download it again, then send it.")
    return AppError("damaged_image", detail)
