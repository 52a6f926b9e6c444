from tests.guards.access import Access, under

ROUTES = {
    Access.SIGNED_IN: [
        "/api/dictation",
        "/api/grade",
    ],
    Access.OWNED: [
        *under("/projects/{project}/pronunciation", "~ /phrase /attempt"),
        *under("/api/projects/{project}/pronunciation", "~ /phrase"),
    ],
}
