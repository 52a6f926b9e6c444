import json
from pathlib import Path

import pytest

from apps.study.grading.rules import by_rules
from apps.study.grading.types import Typed

LABELLED = Path(__file__).parent / "data" / "typed-answers.jsonl"
ROWS = [json.loads(line) for line in LABELLED.read_text(encoding="utf-8").splitlines()]
MAY_STAY_OPEN = {"near_opposite", "negation", "no_answer", "alternatives", "instruction"}


def verdict(*fields):
    grade = by_rules(Typed(*fields))
    return grade and grade.verdict


@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row['id']}-{row['kind']}")
def test_rules_agree_with_the_labelled_answers(row):
    fields = ("question", "expected", "answer", "lang", "subject_is_language")
    found = verdict(*(row[name] for name in fields))
    may_stay_open = row["needs_model"] or row["kind"] in MAY_STAY_OPEN
    assert found == row["verdict"] or (found is None and may_stay_open)
