from tests.guards.access import Access, under

ROUTES = {
    Access.PUBLIC: [
        *under("/private/", "~ session-prompts.json"),
    ],
    Access.SIGNED_IN: [
        "/private/import",
        "/api/private/import",
    ],
}
