import io
import json

import pytest
from django.core.management import CommandError, call_command
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from apps.vision.analysis import analyse, analyse_file
from apps.vision.colour import contrast, distance, hue_gap, tone_of
from tests.support.invitations import GOLD, NAVY, WHITE, card, dress, saved


def stripes(*colours):
    image = Image.new("RGB", (10 * len(colours), 10))
    for n, colour in enumerate(colours):
        image.paste(colour, (10 * n, 0, 10 * n + 10, 10))
    return image


def test_a_card_keeps_its_white_gold_and_navy():
    found = analyse(card())
    assert found["dominant_color"] == WHITE
    roles = found["palette"]
    assert (roles["background"], roles["primary"], roles["accent"]) == (WHITE, NAVY, GOLD)


@pytest.mark.parametrize("navy", [True, False])
def test_gold_lettering_survives_jpeg_as_the_accent(navy):
    found = analyse_file(io.BytesIO(saved(card(navy), "JPEG", quality=80)))
    assert distance(found["palette"]["accent"], GOLD) < 0.06


def test_the_dress_and_not_the_wall_gives_the_main_colour():
    roles = analyse(dress())["palette"]
    assert hue_gap(tone_of(roles["primary"]).hue, tone_of("#8c64c3").hue) < 15
    assert distance(roles["accent"], GOLD) < 0.03


def test_there_are_six_colours_or_as_many_as_the_picture_has():
    assert analyse(stripes(WHITE))["colors"] == [WHITE]
    assert analyse(stripes(GOLD, NAVY, NAVY))["colors"] == [NAVY, GOLD]
    assert len(set(analyse(dress())["colors"])) == 6
    assert len(set(analyse(stripes(*[(n, n, n) for n in range(100, 112)]))["colors"])) == 6


@settings(max_examples=40)
@given(st.lists(st.tuples(*[st.integers(0, 255)] * 3), min_size=1, max_size=9))
def test_text_is_always_readable_on_the_background(colours):
    roles = analyse(stripes(*colours))["palette"]
    assert contrast(roles["text"], roles["background"]) >= 4.5


@pytest.mark.parametrize(
    ("colours", "kind", "temperature", "scheme"),
    [
        (("#000000", "#888888"), "monochromatic", "neutral", "monochrome"),
        (("#e01010", "#f08010"), "analogous", "warm", "vibrant"),
        (("#1040f0", "#1040f0", "#f0b010"), "complementary", "cool", "vibrant"),
        (("#ff0000", "#00ff00", "#0000ff"), "triadic", "cool", "vibrant"),
        (("#f8c8d0", "#fad8c0"), "analogous", "warm", "pastel"),
        (("#607890", "#405060"), "monochromatic", "cool", "muted"),
    ],
)
def test_the_scheme_is_named(colours, kind, temperature, scheme):
    found = analyse(stripes(*colours))
    assert (found["scheme"]["type"], found["scheme"]["temperature"]) == (kind, temperature)
    assert found["design"]["color_scheme"] == scheme


def test_the_command_prints_a_line_for_each_good_file_and_names_the_bad(tmp_path):
    (tmp_path / "card.png").write_bytes(saved(card()))
    (tmp_path / "notes.jpg").write_text("no picture")
    out = io.StringIO()
    with pytest.raises(CommandError, match=r"notes\.jpg: This file is not an image"):
        call_command("palette", tmp_path / "notes.jpg", tmp_path / "card.png", stdout=out)
    assert list(json.loads(out.getvalue()))[:3] == ["colors", "dominant_color", "palette"]
