import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.core.choices import Language, Method, Step
from apps.prompts.editing import put_in_force
from apps.prompts.library import cell_key, fill, prompt, texts
from apps.prompts.models import Prompt

VALUES = st.lists(st.sampled_from(["{{a}}", "{{b}}", "{", "}", r"\1", "$&", "x"])).map("".join)


@given(VALUES, VALUES)
def test_a_value_is_never_read_as_a_template(a, b):
    assert fill("{{a}}|{{b}}|{{a}}", a=a, b=b) == f"{a}|{b}|{a}"


def test_other_braces_and_names_without_a_value_stay_as_written():
    text = r'{"a": {"b": 1}} \frac{1}{2} {{unknown}}'
    assert fill(text, a="no") == text


def test_a_placeholder_may_be_called_text_or_key(upgrade):
    upgrade({"demo.names": "{{key}}: {{text}}"})
    assert prompt("demo.names", key=7, text="seven") == "7: seven"


def test_texts_come_in_one_query_with_overrides_applied(greeting, staff, django_assert_num_queries):
    cell = cell_key(Method.DIALOGIC, Step.ERROR, Language.ES)
    put_in_force(cell, "Pregunta con calma.", staff)
    with django_assert_num_queries(1):
        found = texts(greeting, "cell.dialogic.3.es")
    assert list(found.values()) == [Prompt.objects.get(pk=greeting).shipped, "Pregunta con calma."]


def test_an_unknown_key_is_named(db):
    with pytest.raises(Prompt.DoesNotExist, match=r"demo\.nothing"):
        texts("cell.deductive.1.en", "demo.nothing")
