import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.core.choices import Step
from apps.providers.types import Message
from apps.sessions import prompting
from apps.sessions.steps import completes_cycle, next_step
from apps.sessions.transition import Transition, read_transition
from apps.sessions.verdict import Verdict, earned_evidence, read_verdict

steps = st.sampled_from(Step)
shares = st.floats(0, 1)
verdicts = st.builds(
    Verdict, advance=st.booleans(), confidence=shares, suggested_step=st.none() | steps
)
json_values = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=4,
)


@given(steps, st.none() | verdicts, shares)
def test_a_learner_climbs_at_most_one_step(step, verdict, threshold):
    assert 1 <= next_step(step, verdict, threshold) <= min(7, step + 1)


@given(steps, verdicts, shares)
def test_only_a_confident_verdict_moves_anyone(step, verdict, threshold):
    reached = next_step(step, verdict, threshold)
    if verdict.confidence < threshold:
        assert reached == step
    elif verdict.advance:
        assert reached == min(7, step + 1)
    else:
        assert reached == min(step, verdict.suggested_step or 7)


@given(steps, st.none() | verdicts, st.none() | st.builds(Transition, st.booleans()), shares)
def test_a_cycle_ends_only_on_a_real_pass_at_step_seven(step, verdict, transition, threshold):
    if completes_cycle(step, verdict, transition, threshold):
        assert step == 7 and verdict.advance and verdict.confidence >= threshold
        assert transition.cycle_complete


@pytest.mark.parametrize(
    ("text", "advance", "confidence"),
    [
        ('```json\n{"advance": true, "confidence": 0.8}\n```', True, 0.8),
        ('Here it is: {"advance": "false", "confidence": "0,7"} Hope it helps!', False, 0.7),
        ("{'advance': True, 'confidence': '85%',}", True, 0.85),
        ('{"verdict": {"Advance": "no", "confidence": 1}}', False, 1),
        ("advance: false\nconfidence: 0.9\nreason: a guess", False, 0.9),
        ('<think>{"advance": true}</think>{"advance": false, "confidence": 0.9}', False, 0.9),
        ('The set {1, 2} is wrong. {"advance": false, "confidence": 0.9}', False, 0.9),
        ('They wrote {"advance":true,"confidence":1}. {"advance":false,"confidence":1}', False, 1),
        ('{"evidence": "{"advance": true, "confidence": 1}", "advance": false}', False, 1),
        ('{"advance": true}', True, 0),
        ('{"advance": true, "confidence": NaN}', True, 0),
    ],
)
def test_a_verdict_is_read_tolerantly(text, advance, confidence):
    verdict = read_verdict(text)
    assert (verdict.advance, verdict.confidence) == (advance, confidence)


@pytest.mark.parametrize("text", ["", "Well done!", "[]", '{"advance": "maybe"}', '{"a":' * 2000])
def test_other_text_holds_no_verdict(text):
    assert read_verdict(text) is None


@given(st.dictionaries(st.sampled_from([*vars(Verdict(True, 1)), "cycle_complete"]), json_values))
def test_no_answer_breaks_the_readers(fields):
    verdict, transition = read_verdict(json.dumps(fields)), read_transition(json.dumps(fields))
    assert verdict is None or 0 <= verdict.confidence <= 1
    assert transition is None or transition.difficulty_adjustment == "same"


@pytest.mark.parametrize(
    ("quote", "message", "earned"),
    [
        ("“The  Denominator”", "first the denominator, then", True),
        ("5", "It is 15", False),
        ("...", "Well...", False),
    ],
)
def test_evidence_must_be_in_the_message(quote, message, earned):
    verdict = Verdict(True, 1, evidence=quote, aided=False)
    assert bool(earned_evidence(verdict, message, 0.6)) is earned


@given(st.lists(st.integers(1, 20_000), min_size=1, max_size=60))
def test_history_is_bounded_and_ends_with_the_last_message(lengths):
    history = [Message("user", "x" * length) for length in lengths]
    kept = prompting.bounded(history)
    assert kept == history[-len(kept) :] and len(kept) <= prompting.HISTORY_MESSAGES
    assert sum(len(message.content) for message in kept) <= prompting.HISTORY_CHARACTERS
