"""One of everything that a learner can own, made through the API wherever it has a way."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from apps.accounts import joining
from apps.accounts.models import User
from apps.generations.models import Generation
from apps.invitations.choices import Section
from apps.invitations.models import Event
from apps.jobs.models import Job
from apps.study.models import PracticeAnswer
from tests.guards.visitor import Visitor
from tests.support.exports import as_json, chatgpt_chat
from tests.support.invitations import dress, saved
from tests.support.pdfs import pdf_of


def marked(word):
    """Text that would leave an attribute and open a tag, if a page took it for HTML."""
    return f'"><b>{word}</b>'


def picture():
    return saved(dress().reduce(8))


def example_of(schema, text):
    """A model's answer in the shape asked for, with `text` wherever text may go."""

    def example(part):
        if "$ref" in part:
            return example(schema["$defs"][part["$ref"].rsplit("/", 1)[-1]])
        if "anyOf" in part:
            return example(part["anyOf"][0])
        if "enum" in part:
            return part["enum"][0]
        match part["type"][0] if isinstance(part["type"], list) else part["type"]:
            case "object":
                return {name: example(inner) for name, inner in part["properties"].items()}
            case "array":
                return [example(part["items"])]
            case kind:
                return {"string": text, "boolean": True}.get(kind, 1)

    return example(schema)


@dataclass
class World:
    word: str  # it is in every text that the owner or their model wrote
    owner: Visitor
    ids: dict


class Builder:
    def __init__(self, owner, word, run_jobs):
        self.owner, self.word, self.text, self.run_jobs = owner, word, marked(word), run_jobs

    def make(self, url, method="POST", file=None, **body):
        sent = {"files": {"file": file}, "data": body} if file else {"json": body}
        response = self.owner.send(method, url, **sent)
        assert response.is_success, (url, response.text)
        self.run_jobs()
        return response.json()

    def first(self, url):
        return self.make(url, "GET")["results"][0]["id"]

    def account(self):
        user = self.owner.user
        self.make("/api/profile", "PUT", answers=[3] * 12)
        self.make("/api/me/export")
        invite = joining.invite(user.organization)
        link = joining.password_link(User.objects.get(pk=user.pk))
        *_, reset_user, reset_code = urlsplit(link).path.split("/")
        return {
            "token": self.make("/api/tokens", name=self.text)["id"],
            "job": Job.objects.of(user).filter(parent=None).earliest("pk").pk,
            "generation": Generation.objects.filter(user=user).latest("pk").pk,
            "member": user.pk,
            "invite": invite.pk,
            "invite_code": invite.code,
            "reset_user": reset_user,
            "reset_code": reset_code,
        }

    def learning(self):
        text = self.text
        about = {"topic": text, "goal": text, "current_problem": text, "learning_language": "es"}
        project = self.make("/api/projects", **about, daily_minutes=20)["id"]
        home = f"/api/projects/{project}"
        self.make(f"{home}/syllabus", "PUT", titles=[text])
        self.make(f"{home}/materials", file=("notes.pdf", pdf_of(f"On {text}. " * 9)), title=text)
        session = self.make("/api/sessions", project_id=project)["session"]["id"]
        self.make(f"/api/sessions/{session}/message", content=f"I think that it is {text}")
        rating = {"understanding": 4, "stress": 2, "method_fit": 4, "notes": text}
        self.make(f"/api/sessions/{session}/rate", **rating)
        self.make(f"{home}/guide")
        material = self.first(f"{home}/materials")
        passage = self.first(f"/api/materials/{material}/passages")
        made = {"project": project, "session": session, "material": material, "passage": passage}
        return made | self.study(home)

    def study(self, home):
        text = self.text
        sides = {"back": f"It is {text}", "extra": text, "subtopic": text, "tags": [text]}
        for front in ("Why", "What is"):
            self.make(f"{home}/cards", front=f"{front} {text}?", **sides)
        card = self.first(f"{home}/cards")
        review = self.make(f"/api/cards/{card}/answer", answer=f"Perhaps not {text}")["id"]
        question = self.make(f"{home}/questions", text=f"{text}?", answer=text, subtopic=text)["id"]
        test = self.make(f"{home}/tests")["id"]
        answer = PracticeAnswer.objects.get(test=test).pk
        self.make(f"/api/tests/{test}/submit", answers=[{"id": answer, "answer": f"Not {text}"}])
        return {
            "card": card,
            "review": review,
            "question": question,
            "test": test,
            "answer": answer,
            "open_test": self.make(f"{home}/tests")["id"],
        }

    def chats(self):
        def uploaded(title):
            titles = [f"{title} {number} {self.text}" for number in (1, 2)]
            export = as_json(*(chatgpt_chat(each, [f"{each}?", self.text]) for each in titles))
            self.make("/api/imports", file=(f"{self.word}.json", export))
            batch = self.first("/api/imports")
            return batch, self.first(f"/api/imports/{batch}/conversations")

        batch, kept = uploaded("Kept")
        self.make(f"/api/imports/{batch}/keep", ids=[kept])
        self.make(f"/api/conversations/{kept}/analysis")
        batch, candidate = uploaded("Waiting")
        return {"conversation": kept, "import": batch, "candidate": candidate}

    def invitation(self):
        text = self.text
        line = {"name": text, "note": text}
        event = self.make(
            "/api/events",
            type="xv",
            starts_at="2150-06-12T17:00:00Z",
            sections=Section.values,
            places=[{"name": text, "address": text}],
            itinerary=[{"time": "17:00", "title": text}],
            sponsors=[{"role": text, "names": text}],
            hotels=[line],
            registries=[line],
            **dict.fromkeys(["name", "description", "story_notes", "faq_notes"], text),
            **dict.fromkeys(["dress_code", "share_message"], text),
        )["id"]
        home = f"/api/events/{event}"
        self.make("/api/ai-generation/generate", event_id=event, prompt=text)
        photo = self.make(f"{home}/photos", file=("a.png", picture()), use="gallery")["id"]
        self.make(f"{home}/guests", name=text, passes=2)
        self.make(f"{home}/publish")
        household = Event.objects.get(pk=event).households.get()
        self.owner.send("POST", f"/i/{household.code}", data={"attending": 1, "message": text})
        return {
            "event": event,
            "photo": photo,
            "household": household.pk,
            "household_code": household.code,
        }


def build_world(owner, word, provider, run_jobs):
    text = marked(word)
    provider.replies(text, times=None)
    provider.answers(lambda asked: example_of(asked.schema, text), about=None, times=None)
    build = Builder(owner, word, run_jobs)
    things = build.learning() | build.chats() | build.invitation() | build.account()
    assert not Job.objects.exclude(status="completed").values_list("kind", "error")
    fixed = {"provider": "openai", "number": 1, "kind": "conversation", "extension": "md"}
    return World(word, owner, things | fixed)
