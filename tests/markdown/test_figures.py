import json
from pathlib import Path

import pytest

from tests.fixtures.browser import assert_accessible

FIGURES = json.loads(Path(__file__).with_name("figures.json").read_text(encoding="utf-8"))
BAD = [
    {"type": "constructor"},
    {"type": "fraction", "items": [{"parts": 10**6, "shaded": 1}]},
    {"type": "fraction", "items": [{"parts": 4, "shaded": 1.5}]},
    {"type": "fraction", "items": []},
    {"type": "number_line", "min": 0, "max": 1, "step": 1e-9},
    {"type": "number_line", "min": 0, "max": 1, "step": 1, "points": [{"at": 2}]},
    {"type": "plot", "x": [0, 1], "functions": [{"f": "alert(1)"}]},
    {"type": "plot", "x": [1, 1], "functions": [{"f": "x"}]},
    {"type": "geometry", "points": {"A": [0, 0]}, "polygons": [["A", "B"]]},
    {"type": "bars", "items": [{"label": "a", "value": None}]},
    {"type": "tree", "root": {"label": "a", "children": [{"children": [1] * 12}] * 12}},
    {"type": "flow", "nodes": {"a": "x" * 9000}},
]
AT_TWO = {
    "-x^2": -4,
    "2^-x": 0.25,
    "2^x^3": 256,
    "y = 3x² − 2(x+1)(x-1)": 6,
    "|1-|x+3||": 4,
    "sin(pi/x)^2 + ln(e) + log(100)": 4,
    "(-4x)^(1/3)": -2,
    "1e3x": 2000,
}


def draw(page, specs):
    text = "\n".join(f"```figure\n{json.dumps(spec)}\n```" for spec in specs)
    page.evaluate("async (text) => void (await draw(text))", text)


def test_figures_are_exact_and_fit_a_phone(canvas):
    draw(canvas, FIGURES)
    figures = canvas.locator("figure")
    assert canvas.locator("figure svg[role=img]").count() == len(FIGURES)
    assert figures.nth(0).locator(".shaded").count() == 3 + 5 + 4
    assert "3/4: 3/4; 5/8: 5/8" in figures.nth(0).locator("svg").get_attribute("aria-label")
    assert (
        figures.nth(5).locator(".curve.series-0").count() == 4 + 1
    )  # branches of tan, and its key
    heights = (
        figures.nth(9).locator(".bar").evaluate_all("(all) => all.map((n) => n.getBBox().height)")
    )
    assert [height / heights[0] * 3 for height in heights] == pytest.approx([3, 9.5, 21, 11], 0.01)
    assert not canvas.locator(".wide").count()
    assert_accessible(canvas)

    draw(canvas, [{"caption": "Still here", **spec} for spec in BAD])
    assert figures.all_text_contents() == ["Still here"] * len(BAD)

    evaluate = """async (sources) => {
      const { compile } = await import("/static/markdown/figures/expression.js");
      return sources.map((source) => compile(source)(2));
    }"""
    assert canvas.evaluate(evaluate, list(AT_TWO)) == pytest.approx(list(AT_TWO.values()))
