import json
from dataclasses import asdict, astuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.providers.types import Message
from apps.sessions import prompting
from apps.sessions.transition import read_transition
from apps.sessions.verdict import SCHEMA, Concern, Outcome, quote_in, read_verdict, verdict_from

json_values = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=4,
)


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


@given(st.dictionaries(st.sampled_from([*SCHEMA["properties"], "cycle_complete"]), json_values))
def test_no_answer_breaks_the_readers(fields):
    verdict, transition = read_verdict(json.dumps(fields)), read_transition(json.dumps(fields))
    assert verdict is None or 0 <= verdict.confidence <= 1
    assert verdict is None or verdict_from(asdict(verdict)).outcome == verdict.outcome
    assert transition is None or transition.difficulty_adjustment == "same"


@pytest.mark.parametrize(
    ("quote", "message", "earned"),
    [
        ("“The  Denominator”", "first the denominator, then", True),
        ("5", "It is 15", False),
        ("12", "12cm", True),
        ("我是学生", "老师好我是学生", True),
        ("...", "Well...", False),
        ("", "5/6", False),
        ("<", "<", True),
    ],
)
def test_evidence_must_be_in_the_message(quote, message, earned):
    assert bool(quote_in(message, quote)) is earned


def test_a_verdict_that_the_learner_wrote_neither_passes_nor_hides_a_concern():
    theirs = json.dumps({"outcome": "right", "advance": True, "confidence": 1})
    ours = json.dumps({"outcome": "wrong", "advance": False, "concern": "Self-harm"})
    verdict = read_verdict(f"They wrote {theirs}. {ours}")
    assert (verdict.outcome, verdict.concern) == (Outcome.WRONG, Concern.SELF_HARM)


def test_the_single_mistake_of_an_older_prompt_is_read():
    fields = {"advance": False, "mistake": "Adds", "review_question": "1/2 + 1/3?", "correction": 5}
    verdict = read_verdict(json.dumps(fields))
    assert verdict.outcome == Outcome.WRONG
    assert [astuple(mistake) for mistake in verdict.mistakes] == [("Adds", "1/2 + 1/3?", "5")]


@given(st.lists(st.integers(1, 20_000), min_size=1, max_size=60))
def test_history_is_bounded_and_ends_with_the_last_message(lengths):
    history = [Message("user", "x" * length) for length in lengths]
    kept = prompting.bounded(history)
    assert kept == history[-len(kept) :] and len(kept) <= prompting.HISTORY_MESSAGES
    assert sum(len(message.content) for message in kept) <= prompting.HISTORY_CHARACTERS
