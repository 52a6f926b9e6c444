from tests.guards.access import Access, under
from tests.support.exports import as_json, chatgpt_chat

ROUTES = {
    Access.SIGNED_IN: [
        *under("/chats", "~ /imports/new /imports/upload"),
        *under("/api", "/imports /conversations"),
    ],
    Access.OWNED: [
        *under("/chats/imports/{import}", "~ /pick /discard /preview/{candidate}"),
        *under("/api/imports/{import}", "~ /conversations /keep"),
        *under(
            "/chats/{conversation}", "~ /messages /analyse /chunks/{number}/retry /start /delete"
        ),
        *under(
            "/api/conversations/{conversation}",
            "~ /messages /estimate /analysis /chunks/{number}/retry /start",
        ),
    ],
}


def build(world, ids):
    def uploaded(title):
        titles = [f"{title} {number} {world.text}" for number in (1, 2)]
        export = as_json(*(chatgpt_chat(each, [f"{each}?", world.text]) for each in titles))
        world.make("/api/imports", file=(f"{world.word}.json", export))
        batch = world.first("/api/imports")
        return batch, world.first(f"/api/imports/{batch}/conversations")

    batch, kept = uploaded("Kept")
    world.make(f"/api/imports/{batch}/keep", ids=[kept])
    world.make(f"/api/conversations/{kept}/analysis")
    batch, candidate = uploaded("Waiting")
    return {"conversation": kept, "import": batch, "candidate": candidate}
