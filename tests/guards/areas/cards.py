from tests.guards.access import Access, under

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
    ],
}


def build(world, ids):
    text, home = world.text, f"/api/projects/{ids['project']}"
    sides = {"back": f"It is {text}", "extra": text, "subtopic": text, "tags": [text]}
    for front in ("Why", "What is"):
        world.make(f"{home}/cards", front=f"{front} {text}?", **sides)
    return {"card": world.first(f"{home}/cards"), "kind": "conversation"}
