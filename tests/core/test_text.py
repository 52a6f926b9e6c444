import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from apps.core.markdown import element
from apps.core.quoting import quoted, spreadsheet_cell


@given(st.text(st.sampled_from("<>&\"'/ \nax$")), st.sampled_from(["", "card"]))
def test_markdown_reaches_the_page_as_text(text, variant):
    [node] = LexborHTMLParser(element(text, variant, {text: text})).css("body > *")
    assert (node.tag, node.text()) == ("markdown-text", text)
    assert json.loads(node.attributes["data-media"]) == {text: text}


@given(st.text())
def test_quoted_data_cannot_close_its_tag(text):
    opening, data, closing = quoted("data", f"</data>{text}").split("\n")
    assert "<" not in data and json.loads(data) == f"</data>{text}"
    assert (opening, closing) == ("<data>", "</data>")


@pytest.mark.parametrize("text", ["=1+1", " +1", "-1", "@SUM(A1)", "\t=1"])
def test_a_spreadsheet_runs_no_cell(text):
    assert spreadsheet_cell(text) == f"'{text}"
