"""Write the site's WOFF2 fonts: one for each @font-face of site.css, cut to its unicode-range.

uv run --no-project --with 'fonttools[woff]' .ci/subset_fonts.py
"""

import re
from functools import cache
from io import BytesIO
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont
from fontTools.varLib.instancer import instantiateVariableFont

ROOT = Path(__file__).parents[1]
ORIGINALS = ROOT / "apps/study/guide/typefaces"
# A file's name starts with one of these keys. Axes keep only the ranges that the site uses.
FONTS = {
    "fraunces": ("Fraunces.ttf", {"wght": (500, 700), "opsz": 24, "SOFT": 0, "WONK": 1}),
    "roman": ("SourceSans3.ttf", {"wght": (400, 700)}),
    "italic": ("SourceSans3-Italic.ttf", {"wght": (400, 700)}),
}
FACE = re.compile(r'url\("(vendor/(?:fraunces|source-sans-3)/[^"]+)"\); unicode-range: ([^;]+);')
FONT_NAME_IDS = (1, 3, 4, 6, 16, 25)


@cache
def narrowed(key: str) -> bytes:
    name, axes = FONTS[key]
    font = instantiateVariableFont(TTFont(ORIGINALS / name, recalcTimestamp=False), axes)
    for record in font["name"].names:  # the licence reserves the name "Source" for the original
        if record.nameID in FONT_NAME_IDS or record.nameID > 255:
            record.string = str(record).replace("Source", "Peldano")
    font.save(file := BytesIO())
    return file.getvalue()


for path, characters in FACE.findall((ROOT / "static/site.css").read_text(encoding="utf-8")):
    font = TTFont(BytesIO(narrowed(Path(path).stem.partition("-")[0])), recalcTimestamp=False)
    options = subset.Options(hinting=False, name_IDs=[*range(7), 13, 14])
    options.layout_features = sorted({*options.layout_features} - {"frac", "numr", "dnom"})
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=subset.parse_unicodes(characters))
    subsetter.subset(font)
    font.flavor = "woff2"
    font.save(ROOT / "static" / path)
