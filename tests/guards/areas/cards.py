import io
from types import SimpleNamespace

from django.core.files.base import ContentFile

from apps.study.anki.files import write_package
from apps.study.anki.notes import Note
from apps.study.models import CardImport, CardMedia
from tests.guards.access import Access, under
from tests.guards.inputs import picture

ROUTES = {
    Access.OWNED: [
        *under(
            "/projects/{project}",
            "/cards /cards/new /cards/import /cards/suggest /cards/accept /cards.apkg /cards.txt",
        ),
        *under(
            "/api/projects/{project}",
            """/cards /cards/generate /cards/vocabulary /cards/import /cards/decide
            /cards.apkg /cards.txt""",
        ),
        "/cards/from/{kind}/{conversation}",
        *under("/cards/{card}", "~ /accept /reject /pause /delete"),
        "/api/cards/{card}",
        "/projects/{project}/cards/import/{card_import}",
        "/cards/media/{card_media}",
        "/api/cards/media/{card_media}",
    ],
}


def build(world, ids):
    text, home = world.text, f"/api/projects/{ids['project']}"
    sides = {"back": f"It is {text}", "extra": text, "subtopic": text, "tags": [text]}
    for front in ("Why", "What is"):
        world.make(f"{home}/cards", front=f"{front} {text}?", **sides)
    card = world.first(f"{home}/cards")
    world.make(f"{home}/cards/import", file=("deck.apkg", package_with_a_picture(world.word)))
    media = CardMedia.objects.get(project=ids["project"])
    table = ContentFile(f"front,back,{text}\nWho {text},{text},{text}".encode(), "cards.csv")
    upload = CardImport.objects.create(
        owner=media.owner, project=media.project, name=text, file=table
    )
    return {"card": card, "kind": "conversation", "card_media": media.pk, "card_import": upload.pk}


def package_with_a_picture(word):
    file, note = io.BytesIO(), Note("a", False, (f'{word} <img src="a.png">', word), (), 0)
    media = SimpleNamespace(name="a.png", file=ContentFile(picture()))
    write_package(file, "Deck", [note], [media])
    return file.getvalue()
