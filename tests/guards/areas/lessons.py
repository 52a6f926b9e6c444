from tests.guards.access import Access, under

ROUTES = {
    Access.SIGNED_IN: [
        *under("/", "~ questionnaire projects/new"),
        *under("/api", "/profile /prompts /projects /sessions"),
    ],
    Access.OWNED: [
        *under("/projects/{project}", "~ /edit /delete /sessions /syllabus"),
        *under("/api/projects/{project}", "~ /notes /syllabus"),
        *under("/sessions/{session}", "~ /changes /end /switch /next-cycle /export /delete"),
        *under(
            "/api/sessions/{session}",
            """~ /open /message /message/stream /retry /retry/stream /stream /stop /messages
            /export /rate /end /next-cycle /switch /switch-recommendation""",
        ),
    ],
}


def build(world, ids):
    text = world.text
    about = {"topic": text, "goal": text, "current_problem": text, "learning_language": "es"}
    project = world.make("/api/projects", **about, daily_minutes=20)["id"]
    world.make("/api/profile", "PUT", answers=[3] * 12)
    world.make(f"/api/projects/{project}/syllabus", "PUT", titles=[text])
    session = world.make("/api/sessions", project_id=project)["session"]["id"]
    world.make(f"/api/sessions/{session}/message", content=f"I think that it is {text}")
    rating = {"understanding": 4, "stress": 2, "method_fit": 4, "notes": text}
    world.make(f"/api/sessions/{session}/rate", **rating)
    return {"project": project, "session": session}
