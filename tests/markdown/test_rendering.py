import json
import random
from pathlib import Path

import pytest

from apps.study.guide.formulas import scan
from tests.fixtures.browser import assert_accessible

FORMULAS = json.loads(Path(__file__).with_name("formulas.json").read_text(encoding="utf-8"))
# For each reply: a selector, and the texts of what it finds.
EXPECTED = {
    "after-digit": ("p > .math", ["∘", "2"]),
    "alignment": ("mtd.tml-right [style*=color]", ["2"]),
    "bare-environment": ("mtd.tml-left", ["=35", "=7"]),
    "cancel-box": ("menclose", ["7", "7"]),
    "cell-break": ("td:has(br)", ["Chromatin condensesThe spindle forms"]),
    "chemistry": ("msub mn", ["3", "2"]),
    "cjk-bold": ("strong", ["提示："]),
    "commands": (".tml-tag", ["(2)"]),
    "sign-line": ("math, li", ["9k2−12k+4"]),
    "spaced-dollars": ("math", ["2(w+h)", "P2"]),
    "stray-dollars": ("p:not(:has(*))", ["In the shell, $HOME/$USER is a path."]),
    "table-bar": ("td", ["t", "|t−4| metres"]),
}
PIECES = [
    *("<script>", "</code>", "<img src=x onerror=a>", "[a](javascript:b)", "![a](http://x/y)"),
    *("$", "$$", r"\(", r"\)", r"\text{", "}", r"\href{javascript:a}{b}", "```", "`", '"', "|"),
    *("\n", "\n\n", "\n- ", "\n1. ", "\n> ", "\n|-|\n", "**", "[[de:", "]]", " ", "x", "5", "[…]"),
]
STREAM = """async ([text, size]) => {
  const node = document.createElement("div");
  const [seen, later] = [[], window.setTimeout];
  const stream = renderer.streamInto(node);
  for (let at = 0; at < text.length; at += size) {
    let due;
    window.setTimeout = (work) => void (due = work);
    stream.append(text.slice(at, at + size));
    window.setTimeout = later;
    due();
    seen.push([node.textContent, node.firstChild]);
  }
  await stream.finish();
  const whole = document.createElement("div");
  await renderer.render(whole, text);
  const firsts = new Set(seen.map(([, first]) => first).filter(Boolean));
  return { same: node.isEqualNode(whole), seen: seen.map(([shown]) => shown), firsts: firsts.size };
}"""


def texts_in(page, source, selector, **options):
    script = """async ([source, selector, options]) =>
      [...(await draw(source, options)).querySelectorAll(selector)].map((n) => n.textContent)"""
    return page.evaluate(script, [source, selector, options])


def mixtures(count):
    chance = random.Random(1)
    return ["".join(chance.choices(PIECES, k=14)) for _ in range(count)]


def formulas_in(text):
    return [piece.content.strip() for piece in scan(text) if piece.kind != "code"]


@pytest.mark.parametrize(("text", "formulas"), FORMULAS.items())
def test_a_dollar_sign_is_not_always_maths(text, formulas):
    assert formulas_in(text) == formulas


def test_what_tutors_write_is_drawn(canvas, replies):
    loaded = "performance.getEntriesByType('resource').map((entry) => entry.name).join()"
    assert texts_in(canvas, "Hi, [[de:guten **Tag**]]: 2*3*4", "[lang=de], em") == ["guten Tag"]
    assert not any(name in canvas.evaluate(loaded) for name in ("temml", "highl", "figure", "STIX"))
    for name, (selector, texts) in EXPECTED.items():
        assert texts_in(canvas, replies[name], selector) == texts, name
    assert texts_in(canvas, r"$\frac{1}{$ $50% x$", ".math") == [r"\frac{1}{", "50%x"]
    assert texts_in(canvas, "```python\ndef f(): ...\n```", ".hljs-keyword") == ["def"]
    assert texts_in(canvas, "[p. 2](/materials/1/pages/2?passage=3#cited)", ".citation") == ["p. 2"]

    terms = "+".join("abcdefghijklmnopqrstuvwxyz" * 2)
    texts_in(canvas, rf"Wraps: ${terms}$. Scrolls: $\frac{{{terms}}}{{2}}$ $${terms}$$", "p")
    canvas.locator(".wide").nth(1).wait_for()
    marks = "(all) => all.map((node) => node.tabIndex)"
    assert canvas.locator(".math").evaluate_all(marks) == [-1, 0, 0]
    assert_accessible(canvas)


def test_in_a_cell_a_pair_of_escaped_bars_is_a_norm(canvas):
    cells = {
        r"$\|u\|\|f(v)\|$": "‖u‖‖f(v)‖",
        r"$\|\|v\|\|$": "‖v‖",
        r"$P(A\|B)=P(B\|A)$": "P(A|B)=P(B|A)",
        r"$\{x\|x>0\}\{y\|y>0\}$": "{x|x>0}{y|y>0}",
        r"`a \|\| b`": "a || b",
    }
    table = "| x |\n|---|\n" + "".join(f"| {cell} |\n" for cell in cells)
    drawn = [text.replace("\u2061", "") for text in texts_in(canvas, table, "td")]
    assert drawn == list(cells.values())


def test_a_learners_text_and_a_cards_are_not_markdown(canvas):
    typed = "    x = 2*3*4\n\n# __init__ **a**\n1492."
    assert (
        canvas.evaluate("async (t) => (await draw(t, {variant: 'typed'})).innerText", typed)
        == typed
    )
    assert texts_in(canvas, "`a` $b$\n```\n c\n```", "code, math", variant="typed") == [
        "a",
        "b",
        " c",
    ]

    media = {"a (1).svg": "/static/logo.svg", "far.png": "//example.org/far.png"}
    card = "**b** […] 2**3**4 ![](a (1).svg) ![](far.png) ![](/static/logo.svg)"
    assert texts_in(canvas, card, "b, .gap, img", variant="card", media=media) == ["b", "[…]", ""]


def test_any_text_is_safe_and_streams_to_the_same_result(canvas, replies):
    texts = [*replies.values(), *FORMULAS, *mixtures(150)]
    unsafe = "script, img, iframe, style, [onerror], [href^=javascript]"
    check = f"""async (texts) => {{
      const {{ scan }} = await import("/static/markdown/scan.js");
      const results = [];
      for (const text of texts) {{
        let isSafe = true;
        for (const variant of [undefined, "inline", "typed", "card"]) {{
          const node = document.createElement("div");
          await renderer.render(node, text, {{ variant }});
          isSafe &&= !node.querySelector("{unsafe}") && !/[\\uFDD0\\uFDD1]/.test(node.innerHTML);
        }}
        const found = [...scan(text)].filter(({{ kind }}) => !["code", "fence"].includes(kind));
        const {{ same }} = await ({STREAM})([text, 3]);
        results.push([text, isSafe, same, found.map(({{ content }}) => content.trim())]);
      }}
      return results;
    }}"""
    assert canvas.evaluate(check, texts) == [
        [text, True, True, formulas_in(text)] for text in texts
    ]

    reply = "Say [[de:Guten Tag]], **now**.\n\n1. $x^2$\n\n2. $$\\frac{1}{2}$$\n\nDone"
    result = canvas.evaluate(STREAM, [reply, 1])
    assert result["same"] and result["firsts"] == 1
    assert not set("".join(result["seen"])) & set("[]*$\\")


def test_a_reply_that_has_left_the_page_can_still_be_put_in_words(canvas):
    words = """async () => {
      const { inWords } = await import("/static/sessions/writing.js");
      const reply = await draw("Well **done**.");
      reply.remove();
      return inWords([reply]);
    }"""
    assert canvas.evaluate(words) == "Well done."
