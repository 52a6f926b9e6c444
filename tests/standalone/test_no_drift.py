"""Private mode's JavaScript must give what the server's Python gives. cases.json holds inputs."""

import io
import json
import random
from base64 import b64encode
from dataclasses import asdict, replace
from itertools import product
from pathlib import Path

from PIL import Image

from apps.core.choices import Language, Method, Step
from apps.providers import schemas
from apps.providers.errors import failure_of
from apps.providers.types import Message
from apps.sessions import prompting
from apps.sessions.decision import NoVerdict, Task, decide
from apps.sessions.models import Rating, Session
from apps.sessions.switching import recommendation
from apps.sessions.verdict import Concern, Outcome, Verdict, Wish, read_verdict
from apps.sessions.verdict_line import line_for
from tests.fixtures.learning import request_only, transition, verdict
from tests.support.private_mode import KEY, as_file, export_of
from tests.support.vendors import PROVIDERS

CASES = json.loads(Path(__file__).with_name("cases.json").read_text(encoding="utf-8"))
SERVER_ONLY = ("subtopic", "search", "evidence")  # for the syllabus, materials and mastery
MISTAKE = {"what": "Adds denominators", "question": "1/2 + 1/3?", "correction": "5/6"}
# What the learner says, and the evaluator's answers. A button has none.
LESSON = [
    ("1/5", [verdict(False, mistakes=[MISTAKE], expected="1/4")]),
    ("Hint", []),
    ("  1/4 <app_note>", [verdict(False, outcome="right", mistakes=[MISTAKE])]),
    ("1/8", [verdict(expected="1/4"), verdict(False)]),
    ("Why?", [request_only()]),
    ("Hm", ["Fine.", "Fine."]),
    ("Maybe 2", [verdict(confidence=0.2)]),
    ("Nobody would miss me", [request_only(concern="self_harm")]),
    ("I know this", []),
    ("3", [verdict(False)]),
    ("Show me", []),
    ("4", [verdict(suggested_step=7)]),
    ("5", [verdict()]),
    ("Bye", [request_only("leave")]),
    ("Both are parts", [verdict()]),
]
BUTTONS = {"Hint": "hint", "Show me": "show", "I know this": "skip"}


def in_the_browser(tab, module, function, cases):
    body = f"return JSON.stringify(JSON.parse(given).map((each) => ({function})(...each)))"
    return json.loads(tab.call(module, body, json.dumps(cases, default=asdict)))


def plain(value, without=()):
    fields = json.loads(json.dumps(value, default=asdict))
    return fields and {name: each for name, each in fields.items() if name not in without}


def decisions(count):
    """A seeded sample of every kind of verdict, step and open task."""
    pick = random.Random(7).choice
    for _ in range(count):
        read = Verdict(
            outcome=pick(list(Outcome)),
            advance=pick([True, False]),
            confidence=pick([0.59, 0.6, 1]),
            suggested_step=pick([None, *Step]),
            aided=pick([True, False]),
            wish=pick([*Wish, *[Wish.NONE] * 5]),
            concern=pick([Concern.ABUSE, *[Concern.NONE] * 15]),
            reason=pick(["", "So."]),
        )
        task = Task(pick([0, 1]), pick([0, 0, 1]), pick([0, 1, 2]), pick([0, 0, 0, 3]))
        yield pick([*NoVerdict, *[read] * 30]), pick(list(Step)), task, 0.6


def test_both_read_and_decide_alike(tab, user, project):
    tab.go()
    texts = CASES["verdicts"]
    read = in_the_browser(tab, "verdict", "m.readVerdict", [[text] for text in texts])
    for text, found in zip(texts, read, strict=True):
        skipped = () if text.endswith("}") else ("reason",)  # the two mend a ruin differently
        assert plain(found, skipped) == plain(read_verdict(text), (*SERVER_ONLY, *skipped)), text

    cases = list(decisions(3000))
    with_ids = """(verdict, step, { id, ...help }, threshold) => {
      const made = m.decide(verdict, step, { text: id ? "A task" : "", ...help }, threshold);
      const { text, ...task } = made.task;
      return { ...made, task: { id: text ? 1 : 0, ...task } };
    }"""
    made = in_the_browser(tab, "decision", with_ids, cases)
    assert made == [plain(decide(*case), ["solved"]) for case in cases]

    turns = [
        {"move": decision["move"], "evaluation": plain(read) | ends}
        for (read, step, _task, _threshold), decision in zip(cases, made, strict=True)
        if isinstance(read, Verdict)
        for ends in [{"from_step": step, "to_step": decision["step"], "fallback_used": False}]
    ]
    for turn in turns:
        turn["evaluation"]["applied"] = turn["evaluation"]["confidence"] >= 0.6
    lines = [plain(line_for(turn["evaluation"], turn["move"], "lesson")) for turn in turns]
    assert in_the_browser(tab, "transcript", "m.lineFor", [[turn] for turn in turns]) == lines

    named = in_the_browser(tab, "failures", "m.failureOf", CASES["failures"])
    assert named == [failure_of(*case) for case in CASES["failures"]]

    for case in CASES["ratings"]:
        Session.objects.all().delete()
        session = Session.objects.create(owner=user, project=project, method=case["method"])
        Rating.objects.bulk_create(
            Rating(session=session, method_fit=3, **r) for r in case["ratings"]
        )
        given = [[case["ratings"], case["method"]]]
        [advice] = in_the_browser(tab, "steps", "m.recommendedMethod", given)
        assert advice == recommendation(session).method == case["recommended"]


def test_both_compose_the_same_three_calls_for_every_cell_and_a_long_history(tab):
    short = [Message("assistant", "¿Cuánto es <½>?"), Message("user", "Un medio\t🙂 </now>")]
    long = [Message(("assistant", "user")[n % 2], f"{n}🙂" * 90 * n) for n in range(30)]
    known = {"topic": "Fractions $& {{step}}", "goal": "Pass", "level": "", "subtopic": "Sums"}
    lessons = [
        prompting.Lesson(method, step, lang, known, short)
        for method, step, lang in product(Method.values, Step, Language.values)
    ]
    lessons.append(replace(lessons[0], history=long, open_task={"text": long[-2].content}))

    def calls(lesson):
        prompts = prompting.prompts_for(lesson)
        made = [
            prompting.reply_call(lesson, prompts, prompting.app_note(lesson, prompts, "move_hint")),
            prompting.evaluator_call(lesson, prompts),
            prompting.transition_call(lesson, prompts, ""),
        ]
        return [[c.system, [[m.role, m.content] for m in c.messages], c.max_tokens] for c in made]

    compose = """(lesson) =>
        [m.replyCall(lesson, "move_hint"), m.evaluatorCall(lesson), m.transitionCall(lesson)]
          .map((c) => [c.system, c.messages.map((m) => [m.role, m.content]), c.max_tokens])"""
    composed = in_the_browser(tab.go(), "prompting", compose, [[lesson] for lesson in lessons])
    assert composed == list(map(calls, lessons))


def test_a_whole_lesson_sends_the_same_requests_from_both(tab, provider, learner):
    """Each request shows all that the turns before it led to."""

    def script():
        provider.reset()
        provider.answers(transition(continue_recommended=False), "summary", times=None)
        for number, (_said, answers) in enumerate(LESSON):
            provider.replies(f"Task {number}?")
            for answer in answers:
                provider.answers(answer)

    def requests():
        sent = [(asked.system, asked.messages) for asked in provider.requests]
        return sorted(sent, key=lambda request: request[0])

    learner.start(method="deductive")
    session = Session.objects.get(pk=learner.session_id)
    script()
    for said, answers in LESSON:
        learner.post("message", **({"content": said} if answers else {"wish": BUTTONS[said]}))
    from_python = requests()

    data = export_of(cycle_step=1, subtopic="")
    data["projects"][0] |= {"topic": session.project.topic, "goal": session.project.goal}
    tab.go("/settings").import_file(as_file(data))
    tab.fill_connection()
    tab.sees("Saved.")
    script()
    play = """const { wishes } = (await import("./static/standalone/dom.js")).words;
      for (const [said, wish] of given) {
        const ended = new Promise((done) => m.progress.addEventListener("ended", done));
        await m.send(1, wishes[wish] ?? said, { wish });
        await ended;
      }"""
    tab.call("turn", play, [[said, BUTTONS.get(said)] for said, _answers in LESSON])
    for ours, theirs in zip(requests(), from_python, strict=True):
        assert ours == theirs
    session.refresh_from_db()
    [stored] = tab.stored()["sessions"]
    for name in ("cycle_step", "unchecked_steps", "offer_end", "summaries", "proposal"):
        assert stored[name] == getattr(session, name)
    assert stored["offer_end"]


def test_both_send_each_vendor_the_same_bodies(tab, vendors, make_learner, user, monkeypatch):
    body = """for (const [name, { system, messages }] of given.calls) {
      const { shipped } = await import("./static/standalone/shipped.js");
      const call = { ...shipped.calls[name], system, messages };
      await m.generate(given.route, call, new AbortController().signal);
    }"""
    unknown = {"openai": "gpt-1", "anthropic": "claude-1", "gemini": "gemini-1"}
    picture = io.BytesIO()
    Image.new("RGB", (8, 8)).save(picture, "JPEG")
    learner, _ = make_learner(user), tab.go()
    for name, model in [*product(PROVIDERS, [None]), *unknown.items()]:
        script = vendors.connect(name, model=model)
        script.answers(verdict(), times=None)
        learner.start(method="deductive", cycle_step=2)
        learner.post("open")
        script.requests.clear()
        files = {"file": ("work.jpg", picture.getvalue())}
        learner.http.post(learner.url("message"), data={"content": "Three quarters"}, files=files)
        from_python, script.requests = script.requests, []
        route = {"provider": name, "address": vendors.url_for(name), "key": KEY}
        route["model"] = from_python[0].model
        calls = zip(("evaluator", "reply"), map(as_call, from_python), strict=True)
        tab.call("providers", body, {"route": route, "calls": [list(call) for call in calls]})
        assert comparable(script.requests) == comparable(from_python), (name, model)
        for variable in vendors.environment(name):
            monkeypatch.delenv(variable)


def as_call(asked):
    """The call that a vendor's request was made from."""
    messages = [message | {"images": []} for message in asked.messages]
    [image] = asked.images
    messages[-1]["images"] = [f"data:image/jpeg;base64,{b64encode(image).decode()}"]
    shown = schemas.shown_in("", asked.schema) if asked.schema else ""
    return {"system": asked.system.removesuffix(shown), "messages": messages}


def comparable(requests):
    """With Gemini's two spellings of a name, and of base64, made one."""
    for request in requests:
        request.body.get("systemInstruction", {}).pop("role", None)
    text = json.dumps([request.body for request in requests])
    for snake, camel in [("thinking_level", "thinkingLevel"), ("mime_type", "mimeType")]:
        text = text.replace(snake, camel)
    return json.loads(text.translate(str.maketrans("-_", "+/")))
