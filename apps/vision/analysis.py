"""Everything that can be said of a picture in this process, with no model."""

from typing import IO, TYPE_CHECKING, TypedDict

from apps.vision.fonts import PAIRS, Style
from apps.vision.intake import read_image
from apps.vision.roles import Palette, roles_of
from apps.vision.scheme import Design, Scheme, design_of, scheme_of

if TYPE_CHECKING:
    from PIL.Image import Image

LOCAL = "local"
_ENOUGH_FOR_COLOURS = 480


class Fonts(TypedDict):
    style: Style
    heading: str
    body: str


class Analysis(TypedDict):
    colors: list[str]
    dominant_color: str
    palette: Palette
    shares: list[float]
    design: Design
    scheme: Scheme
    fonts: Fonts
    provider: str  # who read the style; the colours are always measured here


def analyse_file(file: IO[bytes]) -> Analysis:
    return analyse(read_image(file, _ENOUGH_FOR_COLOURS))


def analyse(image: "Image") -> Analysis:
    from apps.vision.palette import measure

    swatches = measure(image)
    scheme = scheme_of(swatches)
    design = design_of(swatches, scheme)
    return Analysis(
        colors=[swatch.hex for swatch in swatches],
        dominant_color=swatches[0].hex,
        palette=roles_of(swatches),
        shares=[round(swatch.share, 4) for swatch in swatches],
        design=design,
        scheme=scheme,
        fonts=fonts_for(design),
        provider=LOCAL,
    )


def fonts_for(design: Design) -> Fonts:
    style = design["style_hints"][0]
    return Fonts(style=style, heading=PAIRS[style].heading.family, body=PAIRS[style].body.family)
