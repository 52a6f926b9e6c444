import io
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms

from apps.core.errors import AppError
from apps.vision.intake import MAX_BYTES, as_jpeg, read_image
from tests.support.invitations import dress, saved

FILES = Path(__file__).parent / "files"
RED = Image.new("RGB", (40, 20), (200, 30, 30))
BLUE = Image.new("RGB", (40, 20), (30, 30, 200))


def read(content):
    return read_image(io.BytesIO(content))


def refusal(content):
    with pytest.raises(AppError) as refused:
        read(content)
    return refused.value.code


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "GIF", "PDF"])
def test_each_format_is_recognised_by_its_content(kind):
    assert read(saved(RED, kind)).getpixel((5, 5)) == pytest.approx((200, 30, 30), abs=6)


def test_heic_is_read():
    assert read((FILES / "red.heic").read_bytes()).getpixel((5, 5)) == pytest.approx(
        (200, 30, 30), abs=6
    )


@pytest.mark.parametrize("kind", ["GIF", "MPO", "WEBP", "PDF"])
def test_only_the_first_frame_counts(kind):
    content = saved(RED, kind, save_all=True, append_images=[BLUE])
    assert read(content).getpixel((5, 5))[0] > 180


# Turned a quarter, with a resolution stored as text, which Pillow cannot write back.
MISTYPED_EXIF = b"Exif\0\0II*\0" + struct.pack(
    "<IHHHIIHHI4sI", 8, 2, 0x0112, 3, 1, 6, 0x011A, 2, 3, b"72", 0
)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize(
    ("exif", "size"), [(b"Exif\0\0broken..", (40, 20)), (MISTYPED_EXIF, (20, 40))], ids=["", "tag"]
)
def test_broken_metadata_does_not_cost_a_whole_picture(kind, exif, size):
    assert read(saved(RED, kind, exif=exif)).size == size


def test_a_photo_is_turned_upright_and_loses_its_metadata():
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "Phone maker"
    jpeg, size = as_jpeg(read(saved(RED, "JPEG", exif=exif, comment="at home")))
    assert size == (20, 40)
    assert b"Phone maker" not in jpeg
    assert b"at home" not in jpeg


@pytest.mark.parametrize(
    ("size", "fitted"),
    [((4000, 3000), (1920, 1440)), ((9000, 2), (1920, 1)), ((300, 200), (300, 200))],
)
def test_a_picture_shrinks_to_fit_and_is_never_enlarged(size, fitted):
    assert as_jpeg(read(saved(Image.new("L", size), "JPEG")))[1] == fitted


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_transparency_is_put_on_white(mode):
    options = {"transparency": 0} if mode == "P" else {}
    assert read(saved(Image.new(mode, (4, 4)), **options)).getpixel((0, 0)) == (255, 255, 255)


def test_sixteen_bit_values_are_scaled_not_clipped():
    grey = Image.fromarray(np.full((4, 4), 0x4000, np.uint16))
    assert read(saved(grey)).getpixel((0, 0)) == (64, 64, 64)


def test_a_colour_profile_is_applied():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    red_as_blue = srgb.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    assert read(saved(RED, icc_profile=red_as_blue)).getpixel((0, 0)) == pytest.approx(
        (30, 30, 200), abs=3
    )


def test_a_broken_profile_is_ignored():
    assert read(saved(RED, icc_profile=b"nonsense")).getpixel((0, 0)) == (200, 30, 30)


@pytest.mark.parametrize("side", [9000, 60_000])
def test_a_pixel_bomb_is_refused_from_its_header(side):
    png = saved(RED)
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    assert (
        refusal(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])
        == "too_many_pixels"
    )


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "GIF", "PDF"])
def test_a_cut_off_file_is_called_damaged(kind):
    content = saved(dress(), kind)
    assert refusal(content[: len(content) // 2]) == "damaged_image"


def test_other_bad_files_each_name_their_cause():
    assert refusal(b"") == "empty_file"
    assert refusal(b"<svg xmlns='http://www.w3.org/2000/svg'/>") == "not_an_image"
    assert refusal(saved(RED) + bytes(MAX_BYTES)) == "too_large"
    assert refusal((FILES / "locked.pdf").read_bytes()) == "locked_pdf"


@given(st.sampled_from(["JPEG", "PNG", "WEBP", "GIF"]), st.integers(0, 700), st.binary(max_size=4))
def test_a_corrupted_file_is_read_or_refused(kind, at, noise):
    content = saved(RED, kind)
    at %= len(content)
    try:
        assert read(content[:at] + noise + content[at + len(noise) :]).mode == "RGB"
    except AppError as error:
        assert error.code in ("damaged_image", "not_an_image", "too_many_pixels")
