"""One of everything that a learner can own, made through the API wherever it has a way."""

from dataclasses import dataclass

from apps.jobs.models import Job
from tests.guards.areas import AREAS
from tests.guards.inputs import marked
from tests.guards.visitor import Visitor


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


def build_world(owner, word, provider, run_jobs):
    text = marked(word)
    provider.replies(text, times=None)
    provider.answers(lambda asked: example_of(asked.schema, text), about=None, times=None)
    build = Builder(owner, word, run_jobs)
    ids = {"number": 1}
    for area in AREAS:
        if hasattr(area, "build"):
            ids |= area.build(build, ids)
    assert not Job.objects.exclude(status="completed").values_list("kind", "error")
    return World(word, owner, ids)
