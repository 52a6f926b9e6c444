from tests.guards.access import Access, under
from tests.guards.inputs import picture

ROUTES = {
    Access.SIGNED_IN: [
        *under("/", "~ questionnaire projects/new homework"),
        *under("/api", "/profile /prompts /projects /sessions /homework"),
    ],
    Access.OWNED: [
        *under(
            "/projects/{project}", "~ /edit /delete /sessions /syllabus /homework /homework/upload"
        ),
        *under("/api/projects/{project}", "~ /notes /syllabus /exercises"),
        *under("/subtopics/{subtopic}", "~ /study"),
        "/api/subtopics/{subtopic}",
        "/exercises/{exercise}",
        "/api/exercises/{exercise}",
        *under(
            "/sessions/{session}", "~ /choices /changes /end /switch /next-cycle /export /delete"
        ),
        *under(
            "/api/sessions/{session}",
            """~ /open /message /message/stream /retry /retry/stream /stream /stop /messages
            /export /rate /end /next-cycle /switch /switch-recommendation
            /recap /pictures/{message}""",
        ),
    ],
}


def build(world, ids):
    text = world.text
    about = {"topic": text, "goal": text, "current_problem": text, "learning_language": "es"}
    project = world.make("/api/projects", **about, daily_minutes=20)["id"]
    world.make("/api/profile", "PUT", answers=[3] * 12)
    [subtopic] = world.make(f"/api/projects/{project}/syllabus", "PUT", titles=[text])["subtopics"]
    world.make(f"/api/projects/{project}/exercises", text=text)
    session = world.make("/api/sessions", project_id=project)["session"]["id"]
    said = {"content": f"I think that it is {text}", "file": ("sum.png", picture())}
    turn = world.make(f"/api/sessions/{session}/message", **said)
    rating = {"understanding": 4, "stress": 2, "method_fit": 4, "notes": text}
    world.make(f"/api/sessions/{session}/rate", **rating)
    return {
        "project": project,
        "session": session,
        "subtopic": subtopic["id"],
        "message": turn["user_message"]["id"],
        "exercise": world.first(f"/api/projects/{project}/exercises"),
    }
