from apps.study.models import PracticeAnswer
from tests.guards.access import Access, under

ROUTES = {
    Access.SIGNED_IN: [
        "/review",
        "/progress",
        *under("/api", "/reviews /reviews/queue /progress"),
    ],
    Access.OWNED: [
        "/review/{project}",
        *under(
            "/projects/{project}",
            """/practice /practice/new /practice/generate /practice/guide /guide.{extension}
            /placement /mastery /mastery/evidence""",
        ),
        *under(
            "/api/projects/{project}",
            """/plan /questions /questions/generate /tests /guide /guide.{extension}
            /placement /mastery /mastery/evidence /mastery/attempts""",
        ),
        "/api/cards/{card}/answer",
        *under("/api/reviews/{review}", "/rate /appeal /undo /retry /teach"),
        "/reviews/{review}/teach",
        *under("/questions/{question}", "~ /delete"),
        "/api/questions/{question}",
        *under("/tests/{test}", "~ /delete /cards /retry"),
        *under("/api/tests/{test}", "~ /submit /cards /retry"),
        *under("/test-answers/{answer}", "~ /teach"),
        *under("/api/test-answers/{answer}", "/appeal /mark /teach"),
    ],
}


def build(world, ids):
    text, home = world.text, f"/api/projects/{ids['project']}"
    card = ids["card"]
    world.make(f"{home}/guide")
    review = world.make(f"/api/cards/{card}/answer", answer=f"Perhaps not {text}")["id"]
    question = world.make(f"{home}/questions", text=f"{text}?", answer=text, subtopic=text)["id"]
    test = world.make(f"{home}/tests")["id"]
    answer = PracticeAnswer.objects.get(test=test).pk
    world.make(f"/api/tests/{test}/submit", answers=[{"id": answer, "answer": f"Not {text}"}])
    return {
        "extension": "md",
        "review": review,
        "question": question,
        "test": test,
        "answer": answer,
        "open_test": world.make(f"{home}/tests")["id"],
    }
