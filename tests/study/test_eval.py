import json
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from apps.accounts.models import User
from apps.generations.models import Generation
from apps.providers.types import Usage
from tests.fixtures.learning import verdict

TYPED = Path(__file__).parent / "../grading/data/typed-answers.jsonl"


def short_answer(answer, label):
    question = "Why does ice float?"
    return {
        "question": question,
        "reference": "It is less dense.",
        "answer": answer,
        "label": label,
    }


def dialogue(answer, outcome):
    turns = [("tutor", "Try again."), ("learner", answer), ("tutor", "Bye."), ("learner", "Thanks")]
    return {
        "question": "Ana has 3 bags of 4 pears. How many pears has she?",
        "ground_truth": "Multiply the bags.\n 12",
        "student_incorrect_solution": "3 + 4 = 7",
        "turns": [{"role": role, "text": text} for role, text in turns],
        "outcome": outcome,
    }


@pytest.fixture
def run(db, tmp_path):
    def evaluate(rows, *options):
        path, out = tmp_path / "labelled.jsonl", StringIO()
        path.write_text(
            rows if isinstance(rows, str) else "\n".join(map(json.dumps, rows)), "utf-8"
        )
        call_command("eval", path, *options, stdout=out)
        return json.loads(out.getvalue()) if "--json" in options else out.getvalue()

    return evaluate


def by_keyword(answers):
    return lambda asked: next(v for k, v in answers.items() if k in asked.messages[0]["content"])


def test_short_answers_are_scored_beside_the_baseline(run, provider):
    said = {"lighter": "correct", "heavier": "correct", "cold": "almost", "hmm": "unsure"}
    answers = {word: {"verdict": name, "feedback": ""} for word, name in said.items()}
    provider.answers(by_keyword(answers), about="verdict", times=None, usage=Usage(1000, 100))
    labels = ["correct", "contradictory", "incorrect", "incorrect"]
    report = run(list(map(short_answer, said, labels)), "--json")
    assert report["measured"] == pytest.approx(
        {"accuracy": 2 / 4, "macro_f1": (2 / 3 + 2 / 4) / 2, "wrong_pass_rate": 1 / 3}
    )
    assert report["majority_baseline"] == pytest.approx(
        {"accuracy": 3 / 4, "macro_f1": 6 / 7 / 2, "wrong_pass_rate": 0}
    )
    assert report["passed_by_label"] == {
        "correct": {"passed": 1, "rows": 1},
        "contradictory": {"passed": 1, "rows": 1},
        "incorrect": {"passed": 0, "rows": 2},
    }
    assert report["fallback_causes"] == {"unsure": 1}
    assert report["unaided_by_label"] is None
    assert report["cost_usd"] == float(sum(row.cost_usd for row in Generation.objects.all())) > 0
    assert not User.objects.exists()


def test_dialogues_go_through_the_evaluator_without_the_solution(run, provider):
    answers = {
        "I get 12": verdict(False, outcome="right"),
        "You said 12": verdict(aided=True),
        "It is 9": "No idea.",
    }
    provider.answers(by_keyword(answers), times=None)
    report = run(list(map(dialogue, answers, ["solved", "revealed", "unsolved"])), "--json")
    assert report["measured"]["accuracy"] == pytest.approx(2 / 3)
    assert (report["fallbacks"], report["measured"]["wrong_pass_rate"]) == (1, 1)
    assert not any("Multiply" in sent.text or "Thanks" in sent.text for sent in provider.requests)


def test_a_hint_is_no_miss_and_aid_is_counted_by_label(run, provider):
    answers = {
        "Hinted 12": verdict(aided=True),
        "Told 12": verdict(aided=True),
        "Own 12": verdict(),
    }
    provider.answers(by_keyword(answers), times=None)
    rows = list(map(dialogue, answers, ["solved", "revealed", "revealed"]))
    report = run(rows, "--json")
    assert report["measured"]["macro_f1"] == 1
    assert report["passed_by_label"]["revealed"] == {"passed": 2, "rows": 2}
    assert report["unaided_by_label"] == {
        "solved": {"passed": 0, "rows": 1},
        "revealed": {"passed": 1, "rows": 2},
        "unsolved": {"passed": 0, "rows": 0},
    }
    assert "1 of 2" in run(rows).partition("Passed as unaided")[2]


def test_with_no_model_rules_alone_are_scored(run):
    report = run(TYPED.read_text("utf-8"), "--json")
    assert (report["model"], report["forbidden_verdicts"]) == (None, 0)
    assert report["decided_by_rules"] + report["fallbacks"] == report["rows"] == 69


def test_the_limit_bounds_the_calls_and_an_unknown_price_is_not_free(run, vendors):
    server = vendors.connect("compatible")
    server.answers({"verdict": "wrong", "feedback": ""}, about="verdict", times=None)
    text = run([short_answer("It is cold", "incorrect")] * 5, "--limit", "2")
    assert len(server.requests) == 2
    assert "compatible/llama3" in text and "100.0%" in text and "estimated price" in text


@pytest.mark.parametrize("row", [short_answer("Cold", "incorrect"), dialogue("12", "solved")])
def test_a_bad_key_ends_the_run(run, provider, row):
    provider.fails(failure="bad_key")
    with pytest.raises(CommandError, match="did not accept the key"):
        run([row] * 3)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("", "no rows"),
        ("question,answer", "Line 1 is not a JSON object"),
        ([{"text": "hello"}], "none of the fields"),
        ([short_answer("a", "correct"), short_answer("b", "fine")], "Line 2, label"),
        ([dialogue("12", "solved")], "need a model"),
    ],
)
def test_a_refusal_names_its_cause(run, rows, cause):
    with pytest.raises(CommandError, match=cause):
        run(rows)
