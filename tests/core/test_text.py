import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from apps.core.markdown import render
from apps.core.quoting import quoted, spreadsheet_cell

PIECES = [
    "<script>",
    "</code>",
    "<img src=x onerror=a>",
    "[a](javascript:b)",
    "![a](http://x/y)",
    *("$", "$$", r"\(", r"\)", r"\text{", "}", r"\href{javascript:a}{b}", "```", "\n", '"', "|"),
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=12).map("".join))
def test_no_markdown_runs_a_script_or_loads_anything(text):
    page = LexborHTMLParser(render(text))
    assert not page.css("script, img, iframe, style, [style], [onerror], [href^='javascript']")


@pytest.mark.parametrize("text", ["$x^2$", r"so \(x^2\)", "see\n\\[\nx^2\n=\n4\n\\]", "$$x^2$$"])
def test_maths_becomes_mathml(text):
    assert "<msup>" in render(text)


def test_prices_and_broken_formulas_stay_readable():
    assert "$5 and $10" in render("It costs $5 and $10.")
    assert r"<code>\frac{1}{</code>" in render(r"$\frac{1}{$")


def test_code_is_highlighted():
    assert '<span class="k">def</span>' in render("```python\ndef f(): ...\n```")


@given(st.text())
def test_quoted_data_cannot_close_its_tag(text):
    opening, data, closing = quoted("data", f"</data>{text}").split("\n")
    assert "<" not in data and json.loads(data) == f"</data>{text}"
    assert (opening, closing) == ("<data>", "</data>")


@pytest.mark.parametrize("text", ["=1+1", " +1", "-1", "@SUM(A1)", "\t=1"])
def test_a_spreadsheet_runs_no_cell(text):
    assert spreadsheet_cell(text) == f"'{text}"
