from tests.guards.access import Access, under
from tests.support.pdfs import pdf_of

ROUTES = {
    Access.SIGNED_IN: [
        "/api/vision/analyze",
    ],
    Access.OWNED: [
        *under("/projects/{project}", "/syllabus/draft /materials /materials/upload"),
        *under("/api/projects/{project}", "/syllabus/draft /materials /passages"),
        *under(
            "/materials/{material}",
            "/pages/{number} /pages/{number}/picture /download /read /delete",
        ),
        *under("/api/materials/{material}", "~ /passages /read"),
    ],
}


def build(world, ids):
    text, home = world.text, f"/api/projects/{ids['project']}"
    world.make(f"{home}/materials", file=("notes.pdf", pdf_of(f"On {text}. " * 9)), title=text)
    material = world.first(f"{home}/materials")
    return {"material": material, "passage": world.first(f"/api/materials/{material}/passages")}
