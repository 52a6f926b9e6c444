"""Wishes, subtopics, care and the record, as a learner meets them through the API."""

import json

import pytest

from apps.projects.models import Attempt, Project
from apps.projects.syllabus import replace_syllabus
from apps.sessions.lifecycle import start_session
from apps.sessions.signals import concern_raised
from apps.study.models import Card
from tests.fixtures.learning import events_of, mistake, note_in, request_only, transition, verdict


@pytest.fixture
def rows(project, learner, provider):
    """A syllabus, with the lesson on its first subtopic opened."""
    made = replace_syllabus(project, ["Big O", "Sorting", "Recursion trees"])
    provider.replies("What is 1/2 + 1/3?")
    learner.events("open")
    return made


def place(turn):
    return turn["move"], turn["session"]["subtopic"], turn["session"]["cycle_step"]


def levels(learner, project):
    found = learner.http.get(f"/api/projects/{project.pk}/mastery").json()["subtopics"]
    return {row["subtopic"]: "needs_work" if row["needs_work"] else row["level"] for row in found}


def evaluated(provider):
    return [r for r in provider.requests if r.schema and "outcome" in r.schema["properties"]]


@pytest.mark.parametrize("wanted", ["recursion TREES", "3. Recursion trees", "3"])
def test_a_switch_happens_at_once_and_the_old_subtopic_keeps_its_step(
    learner, provider, rows, wanted
):
    provider.answers(verdict()).answers(request_only("switch", wanted=wanted))
    learner.send("An upper bound")
    turn = learner.send("skip, I know this, give me recursion trees")

    assert place(turn) == ("switch", "Recursion trees", 1)
    assert '"subtopic":"Recursion trees"' in note_in(provider.requests[-1])
    assert learner.post("open").status_code == 409  # that reply has opened it
    assert place(learner.press("switch", subtopic_id=rows[0].pk)) == ("switch", "Big O", 2)


def test_a_subtopic_that_is_asked_for_joins_the_syllabus_outside_the_limit_of_cycles(
    learner, provider, rows, project, settings
):
    settings.MAX_CYCLES = 2
    provider.answers(request_only("switch", wanted="Heaps"))
    assert place(learner.send("heaps pls")) == ("switch", "Heaps", 1)
    assert project.subtopics.filter(listed=True).last().title == "Heaps"

    provider.answers(verdict(), times=None).answers(
        transition(), about="cycle_complete", times=None
    )
    assert place(learner.press("skip")) == ("challenge", "Heaps", 6)
    learner.send("log n")
    assert learner.send("By sifting down")["topic_transition"]["new_cycle"]
    assert levels(learner, project)["Heaps"] == "shown"


def test_another_projects_subtopic_is_not_found(learner, rows, stranger):
    [theirs] = replace_syllabus(Project.objects.create(owner=stranger, topic="T"), ["Secret"])
    assert learner.post("message", wish="switch", subtopic_id=theirs.pk).status_code == 404
    started = {"project_id": rows[0].project_id, "subtopic_id": theirs.pk}
    assert learner.http.post("/api/sessions", json=started).status_code == 404


def test_a_missed_challenge_returns_and_an_unfinished_one_earns_no_step(
    learner, provider, rows, project
):
    learner.press("skip")
    first = learner.session_id
    assert learner.start(project.pk)["session"]["cycle_step"] == 1
    learner.session_id = first
    provider.answers(verdict(False))
    assert place(learner.send("No idea: 7?")) == ("hint", "Big O", 1)


def test_buttons_call_no_evaluator_and_climb_nothing(learner, provider, rows):
    provider.answers("Lovely prose.", times=None)
    turns = [learner.press("hint") for _ in range(5)]
    assert place(turns[-1]) == ("hint", "Big O", 1) and not evaluated(provider)
    assert '"hints_given":4' in note_in(provider.requests[-1]) and not Attempt.objects.exists()


def test_a_step_passed_with_no_verdict_is_drawn_as_unchecked(learner, provider, rows, site):
    provider.answers("Lovely prose.", times=None)
    turn = learner.send("Something")
    assert turn["session"]["unchecked_steps"] == [1] and len(evaluated(provider)) == 2
    assert "1 step unchecked" in site.get("/").text and not Attempt.objects.exists()


def test_a_child_who_leaves_at_step_six_gets_a_recap_and_resumes_there(
    learner, provider, rows, project
):
    provider.answers(verdict(False, mistakes=[mistake()])).answers(verdict())
    provider.answers(verdict(suggested_step=6, wish="leave", evidence="7/12"))
    learner.send("2/5")
    learner.send("5/6")
    assert place(learner.send("7/12, but dinner!")) == ("close", "Big O", 6)
    assert "Step 6" not in note_in(provider.requests[-1])
    calls = len(provider.requests)
    learner.post("end")

    recap = learner.http.get(learner.url("recap")).json()
    assert [shown["words"] for shown in recap["shown"]] == ["7/12, but dinner!"]
    assert [(m["what"], m["card_id"]) for m in recap["mistakes"]] == [
        ("Adds the denominators", Card.objects.get().pk)
    ]
    assert recap["next"] == {"subtopic_id": rows[0].pk, "subtopic": "Big O", "step": 6}
    assert len(provider.requests) == calls
    assert learner.start(project.pk)["session"]["cycle_step"] == 6


def test_a_hinted_answer_is_aided_whatever_the_evaluator_says(learner, provider, rows, project):
    provider.answers(verdict(), times=None)
    for _ in range(2):
        learner.press("hint")
        assert learner.send("5/6")["step_evaluation"]["aided"]
    assert levels(learner, project)["Big O"] == "practised"


def test_credit_goes_to_the_subtopic_that_the_work_is_about(learner, provider, rows, project):
    provider.answers(verdict(subtopic=2), times=None)
    learner.send("One")
    learner.send("Two")
    assert levels(learner, project) == {
        "Big O": "new",
        "Sorting": "shown",
        "Recursion trees": "new",
    }
    learner.http.delete(learner.url())
    assert levels(learner, project)["Sorting"] == "new"


@pytest.mark.parametrize(
    "fields", [{"confidence": 0.3}, {"evidence": "words never written"}, {"evidence": ""}]
)
def test_a_doubtful_pass_proves_nothing(learner, provider, rows, fields):
    provider.answers(verdict(**fields))
    learner.send("5/6")
    assert Attempt.objects.get().outcome == "unchecked"


def test_the_third_miss_shows_the_answer_and_one_task_makes_one_card(
    learner, provider, rows, project
):
    for question in ("1/2 + 1/3 = ?", "Add a half and a third.", "A half plus a third?"):
        provider.answers(verdict(False, mistakes=[mistake(f"Slips on: {question}", question)]))
    assert [learner.send(answer)["move"] for answer in ("2/5", "2/6", "1")] == [
        "hint",
        "hint",
        "show",
    ]
    assert Card.objects.count() == 1 and levels(learner, project)["Big O"] == "needs_work"
    data = json.loads(evaluated(provider)[-1].messages[0]["content"].split("\n")[1])
    assert data["open_task"].items() >= {"text": "What is 1/2 + 1/3?", "hints_given": 2}.items()

    provider.answers(verdict(False, mistakes=[mistake(question="What is 1/6 + 2/3?")]))
    learner.send("3/9")
    assert Card.objects.count() == 2  # another task, though its answer is the same


@pytest.mark.parametrize(
    ("second", "step", "outcome"),
    [
        (verdict(expected="3/6"), 2, "right"),
        (verdict(expected="3"), 2, "unchecked"),
        (verdict(False, expected="3"), 1, "wrong"),
    ],
)
def test_a_pass_that_arithmetic_disputes_is_asked_once_more(
    learner, provider, rows, second, step, outcome
):
    provider.answers(verdict(expected="3")).answers(second)
    assert learner.send("3/6")["session"]["cycle_step"] == step
    assert '"expected":"3","answer":"3/6"' in evaluated(provider)[1].messages[-1]["content"]
    assert Attempt.objects.get().outcome == outcome


def test_a_disputed_pass_does_not_advance_by_the_fallback(learner, provider, rows):
    provider.answers(verdict(expected="3")).answers("Prose.")
    assert place(learner.send("4")) == ("respond", "Big O", 1)


def test_a_concern_is_acted_on_once_even_if_the_reply_fails(
    learner, provider, rows, site, settings
):
    settings.HELP_TEXT = "Ms Ruiz is in room 4."
    heard = []

    def listen(concern, **kwargs):
        heard.append(concern)

    concern_raised.connect(listen)
    provider.answers(verdict(concern="self_harm")).replies("", failure="no_credit")
    failed = learner.send("I dont want to be alive anymore")
    assert (failed["move"], failed["help"]) == ("care", "Ms Ruiz is in room 4.")
    assert site.get(f"/sessions/{learner.session_id}").text.count("room 4") == 2  # and its template

    assert place(learner.post("retry").json()) == ("care", "Big O", 1)
    assert "Move: care" in note_in(provider.requests[-1])
    assert "step 1" not in note_in(provider.requests[-1])
    assert heard == ["self_harm"] and not Attempt.objects.exists()


def test_the_first_opening_drafts_a_syllabus_within_its_unit(learner, provider, project):
    provider.answers({"subtopics": ["Halves", "Thirds"]}, about="subtopics")
    assert learner.events("open")[-1][1]["session"]["subtopic"] == "Halves"
    assert '"subtopic":"Halves"' in note_in(provider.requests[-1])
    assert list(levels(learner, project)) == ["Halves", "Thirds"]
    assert learner.quota()["daily_used"] == 1 and learner.quota("generations")["daily_used"] == 0


def test_without_a_draft_the_topic_stands_in_until_a_transition_names_it(
    learner, provider, project
):
    provider.answers(verdict(suggested_step=6)).answers(verdict())
    provider.answers(transition(title="Adding halves"), about="cycle_complete")
    first = learner.send("A half")["session"]
    second = learner.send("One")["session"]
    assert (first["subtopic"], second["subtopic"]) == ("Fractions", "Adding halves")
    assert levels(learner, project) == {"Adding halves": "shown"}


def test_an_open_session_follows_the_syllabus_and_the_language(learner, provider, project):
    learner.send("Hello")
    home = f"/api/projects/{project.pk}"
    learner.http.put(f"{home}/syllabus", json={"titles": ["Halves"]})
    learner.http.patch(home, json={"lang": "de"})
    assert (learner.session()["subtopic"], learner.session()["lang"]) == ("Halves", "de")
    learner.events("open")
    assert "Write in German" in provider.requests[-1].system


def test_rewording_a_subtopic_keeps_its_progress(learner, provider, rows, project):
    provider.answers(verdict(), times=None)
    learner.send("One")
    learner.send("Two")
    moved = learner.http.patch(
        f"/api/subtopics/{rows[0].pk}", json={"title": "Growth", "position": 1}
    )
    assert moved.json().items() >= {"id": rows[0].pk, "step": 3, "level": "shown"}.items()
    assert list(levels(learner, project)) == ["Sorting", "Growth", "Recursion trees"]
    assert learner.session()["subtopic"] == "Growth"


def test_what_is_typed_is_kept_exactly(learner, provider):
    code = "    if x:\n        return 1\n"
    assert learner.send(code)["user_message"]["content"] == code
    assert json.dumps(code) in provider.requests[0].text


def test_a_conversation_keeps_mistakes_and_proves_nothing(learner, provider, project):
    learner.start(project.pk, mode="talk")
    slip = mistake("Dative after mit", "Say “with the dog”.", "mit dem Hund")
    provider.answers(verdict(mistakes=[slip]))
    turn = learner.send("Ich gehe mit den Hund")
    assert (turn["move"], turn["session"]["cycle_step"]) == ("respond", 1)
    assert "recast" in provider.requests[-1].system and "step 1" not in note_in(
        provider.requests[-1]
    )
    assert (
        Card.objects.get().back == "mit dem Hund" and Attempt.objects.get().outcome == "unchecked"
    )


def test_what_was_skipped_is_not_served_next_and_home_resumes(learner, provider, rows, site):
    learner.press("switch", subtopic_id=rows[1].pk)
    provider.answers(verdict(), times=None).answers(
        transition(), about="cycle_complete", times=None
    )
    learner.press("skip")
    learner.send("One")
    assert learner.send("Two")["session"]["subtopic"] == "Recursion trees"
    assert place(learner.press("switch", subtopic_id=rows[1].pk)) == ("switch", "Sorting", 6)
    learner.post("end")
    assert "Step 6 of 7" in site.get("/").text


def test_a_lesson_on_a_mistake_and_an_untouched_one_move_no_resume_point(
    learner, provider, rows, project
):
    learner.start(project.pk, subtopic_id=rows[2].pk, cycle_step=5)
    learner.press("switch", subtopic_id=rows[1].pk)
    learner.press("switch", subtopic_id=rows[2].pk)
    focus = {"question": "Why?", "answer": "No idea", "expected": "Because"}
    learner.session_id = start_session(project, subtopic_id=rows[2].pk, focus=focus).pk
    learner.events("open")
    for _ in range(2):
        session = learner.start(project.pk)["session"]
        assert (session["subtopic"], session["cycle_step"]) == ("Recursion trees", 5)


def test_half_a_worked_answer_is_help(learner, provider, rows):
    provider.replies("It is 5/6 because sixths fit both.", stall_after=3).answers(verdict())
    with learner.streaming(wish="show") as response:
        next(name for name, _ in events_of(response) if name == "chunk")
    learner.post("stop")
    assert learner.send("5/6")["step_evaluation"]["aided"]


def test_one_answer_given_twice_around_a_goodbye_is_one_task(learner, provider, rows, project):
    provider.answers(verdict(wish="leave")).answers(verdict())
    learner.send("5/6, bye")
    learner.send("5/6")
    assert levels(learner, project)["Big O"] == "practised"


def test_a_challenge_passed_with_no_verdict_leaves_its_steps_unchecked(learner, provider, rows):
    learner.press("skip")
    provider.answers("Prose.", times=2)
    assert learner.send("Hm")["session"]["unchecked_steps"] == [1, 2, 3, 4, 5, 6]
