"""The cases in cases.json hold for the server's Python and for private mode's JavaScript."""

import json
from dataclasses import asdict
from itertools import product
from pathlib import Path

import pytest

from apps.core.choices import Language, Method, Step
from apps.projects.models import Project
from apps.projects.notes import add_notes
from apps.prompts.models import Prompt
from apps.providers.errors import failure_of
from apps.providers.types import Message
from apps.sessions import prompting
from apps.sessions.context import lesson_of
from apps.sessions.models import Rating, Session
from apps.sessions.steps import next_step
from apps.sessions.switching import recommendation
from apps.sessions.verdict import read_verdict
from tests.fixtures.learning import transition, verdict
from tests.support.private_mode import KEY
from tests.support.vendors import PROVIDERS

CASES = json.loads(Path(__file__).with_name("cases.json").read_text(encoding="utf-8"))
NEW_SESSION = {
    **{"cycle_count": 1, "subtopic": "", "difficulty": "same"},
    **{"summaries": [], "proposal": None, "mistakes": []},
}


def each(kind):
    return pytest.mark.parametrize("case", CASES[kind], ids=lambda case: case["name"])


def expected(kind, *fields):
    return {case["name"]: [case[field] for field in fields] for case in CASES[kind]}


def in_the_browser(tab, module, kind, body):
    given = {"cases": CASES[kind], "session": NEW_SESSION}
    run = f"(c, session) => {{ {body} }}"
    results = f"given.cases.map((c) => [c.name, ({run})(c, structuredClone(given.session))])"
    return tab.call(module, f"return Object.fromEntries({results})", given)


@pytest.fixture
def overrides(db):
    for key, text in CASES["overrides"].items():
        assert Prompt.objects.filter(pk=key).update(override=text)


@each("verdicts")
def test_python_moves_the_step(case):
    read = read_verdict(case["text"])
    assert next_step(Step(case["step"]), read, case["threshold"]) == case["to_step"]
    assert (read is None) == case["fallback_used"]


@each("failures")
def test_python_names_the_failure(case):
    assert failure_of(case["status"], case["body"]) == case["failure"]


@each("prompts")
def test_python_composes_the_prompt(case, overrides, user):
    project = Project.objects.create(owner=user, **case["project"])
    add_notes(project, "mistake", case["mistakes"], "session:1")
    lesson = lesson_of(Session.objects.create(owner=user, project=project, **case["session"]))
    assert prompting.system_prompt(lesson, prompting.prompts_for(lesson)) == case["system_prompt"]


@each("ratings")
def test_python_recommends_a_method(case, user, project):
    session = Session.objects.create(owner=user, project=project, method=case["method"])
    for rating in case["ratings"]:
        Rating.objects.create(session=session, method_fit=3, **rating)
    assert recommendation(session).method == case["recommended"]


def test_python_ends_cycles(learner, provider, project):
    for case in CASES["cycles"]:
        learner.start(project.pk, cycle_step=case["step"])
        earlier = [{"subtopic": "", "summary": ""}] * (case["cycle"] - 1)
        rows = Session.objects.filter(pk=learner.session_id)
        rows.update(subtopic="Sums", cycle_count=case["cycle"], summaries=earlier)
        for about, text in [("advance", case["verdict"]), ("summary", case["transition"])]:
            provider.answers(text, about, status=400 if text is None else None)
        turn = learner.send("My answer")
        after = rows.values()[0] | {
            "completed": bool((turn["topic_transition"] or {}).get("completed")),
            "proposes": bool(turn["session"]["proposal"]),
        }
        assert {name: after[name] for name in case["after"]} == case["after"], case["name"]


def test_javascript_meets_every_case(overrides, tab):
    tab.go()
    moved = """
        session.cycle_step = c.step;
        const { evaluation } = m.judge(session, c.text, null, c.threshold);
        return [session.cycle_step, evaluation.fallback_used];"""
    cycled = """
        const summaries = Array(c.cycle - 1).fill({});
        Object.assign(session, { cycle_step: c.step, cycle_count: c.cycle, summaries });
        session.subtopic = "Sums";
        const { transition } = m.judge(session, c.verdict, c.transition, 0.6);
        const all = { ...session, completed: !!transition?.completed };
        all.proposes = !!session.proposal;
        return [Object.fromEntries(Object.keys(c.after).map((name) => [name, all[name]]))];"""
    lesson = "m.lessonOf(c.project, { ...session, ...c.session }, c.mistakes, [])"
    for module, kind, body, fields in [
        ("steps", "verdicts", moved, ["to_step", "fallback_used"]),
        ("steps", "cycles", cycled, ["after"]),
        ("steps", "ratings", "return [m.recommendedMethod(c.ratings, c.method)]", ["recommended"]),
        ("composing", "prompts", f"return [m.systemPrompt({lesson})]", ["system_prompt"]),
        ("providers", "failures", "return [m.failureOf(c.status, c.body)]", ["failure"]),
    ]:
        assert in_the_browser(tab, module, kind, body) == expected(kind, *fields)


def test_both_compose_the_same_three_calls_for_every_cell_and_a_long_history(tab):
    short = [Message("assistant", "¿Cuánto es <½>?"), Message("user", "Un medio\t🙂")]
    long = [Message(("assistant", "user")[n % 2], f"{n}🙂" * 90 * n) for n in range(30)]
    known = {"topic": "Fractions", "goal": "Pass", "subtopic": "Sums"}
    lessons = [
        prompting.Lesson(method, step, lang, known, short)
        for method, step, lang in product(Method.values, Step, Language.values)
    ] + [prompting.Lesson("deductive", Step.REPEAT, "en", known, long)]

    def calls(lesson):
        prompts = prompting.prompts_for(lesson)
        made = [
            prompting.reply_call(lesson, prompts, opening=lesson.step == Step.INPUT),
            prompting.evaluator_call(lesson, prompts),
            prompting.transition_call(lesson, prompts, ""),
        ]
        return [[c.system, [[m.role, m.content] for m in c.messages], c.max_tokens] for c in made]

    body = """return JSON.stringify(JSON.parse(given).map((lesson) =>
        [m.replyCall(lesson, lesson.step === 1), m.evaluatorCall(lesson), m.transitionCall(lesson)]
          .map((c) => [c.system, c.messages.map((m) => [m.role, m.content]), c.max_tokens])))"""
    given = json.dumps([asdict(lesson) | {"known": known} for lesson in lessons])
    assert json.loads(tab.go().call("composing", body, given)) == list(map(calls, lessons))


def test_both_send_each_vendor_the_same_bodies(tab, vendors, make_learner, user, monkeypatch):
    body = """
        const { generate } = await import("./static/standalone/providers.js");
        const lesson = m.lessonOf({ topic: "Fractions" }, given.session, [], given.history);
        const { signal } = new AbortController();
        const calls = [m.replyCall(lesson), m.evaluatorCall(lesson), m.transitionCall(lesson)];
        for (const call of calls) await generate(given.route, call, signal);"""
    session = NEW_SESSION | {"method": "deductive", "cycle_step": 6, "lang": "en"}
    unknown = {"openai": "gpt-1", "anthropic": "claude-1", "gemini": "gemini-1"}
    learner, _ = make_learner(user), tab.go()
    for name, model in [*product(PROVIDERS, [None]), *unknown.items()]:
        script = vendors.connect(name, model=model)
        script.answers(verdict(), times=None).answers(transition(), "summary", times=None)
        learner.start(method="deductive", cycle_step=6)
        learner.post("open")
        script.requests.clear()
        learner.send("Three quarters")
        from_python, script.requests = script.requests, []
        route = {"provider": name, "address": vendors.url_for(name), "key": KEY}
        route["model"] = from_python[0].model
        given = {"session": session, "history": learner.transcript()[:2], "route": route}
        tab.call("composing", body, given)
        assert comparable(script.requests) == comparable(from_python), (name, model)
        for variable in vendors.environment(name):
            monkeypatch.delenv(variable)


def comparable(requests):
    """Without what only metering needs, and with Gemini's two spellings of a name made one."""
    bodies = [request.body for request in sorted(requests, key=lambda request: request.system)]
    for body in bodies:
        body.pop("stream_options", None)
        body.get("systemInstruction", {}).pop("role", None)
    return json.loads(json.dumps(bodies).replace("thinking_level", "thinkingLevel"))
