"""Image Occlusion notes. Anki draws their masks with a script; here they are painted on."""

import io
import math
import re
from typing import NamedTuple

Point = tuple[float, float]

MARK = "::image-occlusion:"
_SHAPE = re.compile(r"\{\{c([\d,]{1,40})::image-occlusion:(\w+):([^{}]*)\}\}")
_ASKED, _OTHER, _INK = "#ff8e8e", "#ffeba2", "#212121"  # as in Anki
_MAX_PIXELS = 40_000_000
_MAX_SIDE = 1400


class Shape(NamedTuple):
    is_asked: bool
    kind: str
    values: dict[str, str]


def masked(picture: bytes, field: str, number: int) -> bytes | None:
    """A JPEG with this card's masks, and the others if the note hides all. None if unreadable."""
    from PIL import Image, ImageDraw, ImageOps

    shapes = [
        Shape(str(number) in numbers.split(","), kind, dict(re.findall(r"(\w+)=([^:]*)", values)))
        for numbers, kind, values in _SHAPE.findall(field)
    ]
    try:
        with Image.open(io.BytesIO(picture), formats=["PNG", "JPEG", "WEBP", "GIF"]) as original:
            if original.width * original.height > _MAX_PIXELS:
                raise ValueError(original.size)
            original.thumbnail((_MAX_SIDE, _MAX_SIDE))
            upright = ImageOps.exif_transpose(original).convert("RGBA")
        image = Image.new("RGB", upright.size, "white")
        image.paste(upright, mask=upright)
        draw = ImageDraw.Draw(image)
        for shape in sorted(shapes, key=lambda shape: shape.is_asked):
            if shape.kind == "text":
                text = shape.values.get("text", "")[:200]
                draw.text(_corner(shape, image.size), text, _INK, font_size=image.height // 25 + 8)
            elif shape.is_asked or shape.values.get("oi") == "1":
                draw.polygon(
                    _outline(shape, image.size), _ASKED if shape.is_asked else _OTHER, _INK
                )
    except (OSError, ValueError, KeyError, TypeError, Image.DecompressionBombError):
        return None
    file = io.BytesIO()
    image.save(file, "JPEG", quality=85)
    return file.getvalue()


def _corner(shape: Shape, size: tuple[int, int]) -> Point:
    return _share(shape.values["left"]) * size[0], _share(shape.values["top"]) * size[1]


def _share(text: str) -> float:
    """Positions are shares of the picture's width or height."""
    return max(-2.0, min(2.0, float(text)))


def _outline(shape: Shape, size: tuple[int, int]) -> list[Point]:
    values, (width, height) = shape.values, size
    if shape.kind == "polygon":
        pairs = [pair.split(",") for pair in values["points"].split()]
        points = [(_share(x) * width, _share(y) * height) for x, y in pairs]
        least_x, least_y = min(x for x, _y in points), min(y for _x, y in points)
        points = [(x - least_x, y - least_y) for x, y in points]
    elif shape.kind == "ellipse":
        rx, ry = _share(values["rx"]) * width, _share(values["ry"]) * height
        turns = (math.tau * step / 48 for step in range(48))
        points = [(rx + rx * math.cos(turn), ry + ry * math.sin(turn)) for turn in turns]
    else:
        w, h = _share(values["width"]) * width, _share(values["height"]) * height
        points = [(0, 0), (w, 0), (w, h), (0, h)]
    angle = math.tau * float(values.get("angle", 0)) / 10_000  # around its corner
    cos, sin, (left, top) = math.cos(angle), math.sin(angle), _corner(shape, size)
    return [(left + x * cos - y * sin, top + x * sin + y * cos) for x, y in points]
