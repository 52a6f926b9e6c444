"""Pictures and models' answers for tests of vision and invitations."""

import io

from django.core.files.uploadedfile import SimpleUploadedFile
from openpyxl import Workbook
from PIL import Image, ImageDraw

WHITE, GOLD, NAVY = "#ffffff", "#c9a227", "#14213d"
STYLE = {
    "color_scheme": "pastel",
    "style_hints": ["romantic"],
    "typography": "script",
    "mood": "dreamy lace",
}


def wording_for(request, **replaced):
    answer = {}
    for section, shape in request.schema["properties"].items():
        answer[section] = dict.fromkeys(shape["properties"], f"Palabras de {section}")
        if section == "faq":
            answer[section]["items"] = [{"question": "¿Cuándo es?", "answer": "El {date}."}]
    return answer | replaced


def saying(subtitle):
    return lambda request: wording_for(request, hero={"subtitle": subtitle})


def card(navy=True):
    """White paper, a navy band, and a thin line of gold."""
    image = Image.new("RGB", (1000, 1400), WHITE)
    draw = ImageDraw.Draw(image)
    if navy:
        draw.rectangle((0, 1150, 1000, 1400), NAVY)
    draw.text((500, 500), "Lucía y Tomás", GOLD, anchor="mm", font_size=90)
    return image


def dress():
    """A lilac gown with a gold sash, against a grey wall."""
    image = (
        Image.linear_gradient("L").resize((600, 800)).point(lambda v: 225 - v // 5).convert("RGB")
    )
    draw = ImageDraw.Draw(image)
    for fold in range(20):
        left, shade = 90 + fold * 21, fold * 37 % 50
        colour = (125 + shade, 85 + shade, 180 + shade)
        draw.polygon(
            [(260 + fold * 4, 150), (264 + fold * 4, 150), (left + 21, 760), (left, 760)], colour
        )
    draw.rectangle((235, 270, 365, 290), GOLD)
    return image


def saved(image, kind="PNG", **options):
    out = io.BytesIO()
    image.save(out, kind, **options)
    return out.getvalue()


def upload(content, name="file"):
    return SimpleUploadedFile(name, content if isinstance(content, bytes) else saved(content))


def workbook(**sheets):
    book = Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()
