import pytest

from apps.core.choices import Step
from apps.providers.types import Message
from apps.sessions.models import Turn
from apps.sessions.prompting import Lesson
from apps.sessions.proof import is_refuted
from tests.fixtures.learning import verdict


def refuted(asked, answer, expected="", lang="en", topic="Arithmetic"):
    history = [Message("assistant", asked), Message("user", answer)]
    return is_refuted(Lesson("deductive", Step.ATTEMPT, lang, {"topic": topic}, history), expected)


@pytest.mark.parametrize(
    "case",
    [
        ("What is 7 × 8?", "54"),
        ("Good. Now, what is **7 × 8**? 🙂", "54."),
        (r"Try this one: what is $\frac{1}{2} + \frac{1}{3}$?", "2/5"),
        ("Bien. ¿Cuánto es 7 por 8?", "54", "", "es"),
        ("What is 2 1/2 + 1?", "2"),
        ("Was ist 12 : 4?", "vier", "", "de"),
        ("What is 7 × 8?", "54", "54"),
        ("What is the total dose?", "15 mg", "5 mg"),
        ("What is the derivative of x^2?", "x", "2x"),
        ("Solve 2x = 10.", "x = 4", "5"),
    ],
)
def test_a_provably_wrong_answer_is_refuted(case):
    assert refuted(*case)


@pytest.mark.parametrize(
    "case",
    [
        ("What is 7 × 8?", "56", "54"),
        ("What is 7 × 8?", "Not 54 but 56"),
        ("What is 1/2 ÷ 1/4?", "2"),
        ("What is 2**3 + 2**2?", "12"),
        ("What is 2 1/2 + 1?", "3.5"),
        ("What is 2½ + 1?", "3 1/2"),
        (r"What is $2\frac{1}{2} + 1$?", "7/2"),
        ("What is 10 / 3?", "3.33"),
        ("What is 1,500 + 1?", "1501"),
        ("What is 7 × 8? First, what is 7 × 4?", "56"),
        ("What is 7 × 8? Start with its last digit.", "6"),
        ("Round to tens: what is 7 × 8?", "60"),
        ("Answer as a percentage: what is 1/4 + 1/4?", "50"),
        ("In cents: what is 0.25 + 0.50?", "75"),
        ("Work in whole numbers only. What is 7 / 2?", "3"),
        ("Before we compute it, guess: what is 49 × 21?", "1000"),
        ("What is 101 + 11?", "1000", "1000", "en", "Binary numbers"),
        ("Was ist die Dichte?", "1,125", "1.125", "de"),
        ("Name a multiple of 6.", "18", "12"),
        ("Which is 7 × 8?\n1. 54\n2. 56", "2", "56"),
        ("What is the dose?", "0.5 g", "500 mg"),
        ("How sure are you, from 1 to 5?", "3"),
    ],
)
def test_an_answer_that_may_be_right_is_left_to_the_evaluator(case):
    assert not refuted(*case)


@pytest.mark.parametrize("said", [verdict(evidence="54"), "Looks fine to me."])
def test_no_model_moves_a_learner_on_with_a_wrong_sum(learner, provider, said):
    provider.replies("What is 7 × 8?")
    learner.events("open")
    provider.answers(said)
    turn = learner.send("54")
    assert (turn["session"]["cycle_step"], turn["step_evaluation"]["advance"]) == (1, False)
    assert not Turn.objects.exclude(evidence="").exists()


def test_the_evaluator_is_held_to_its_own_expected_answer(learner, provider):
    provider.answers(verdict(expected="5 mg"), times=2)
    assert learner.send("15 mg")["session"]["cycle_step"] == 1
    assert learner.send("0.005 g")["session"]["cycle_step"] == 2
