from pathlib import Path

import pytest


@pytest.fixture
def canvas(open_browser):
    """A page of the site on a phone. `draw(text, options)` renders into `#text` and returns it."""
    page = open_browser(width=390)
    page.goto("/login")
    page.evaluate(
        """async () => {
          window.renderer = await import("/static/markdown/render.js");
          const text = Object.assign(document.createElement("div"), { id: "text" });
          document.querySelector("main").replaceChildren(text);
          window.draw = async (source, options) => {
            text.removeAttribute("variant");
            await renderer.render(text, source, options);
            await renderer.settled();
            return text;
          };
        }"""
    )
    return page


@pytest.fixture
def replies():
    paths = sorted(Path(__file__).with_name("replies").iterdir())
    return {path.stem: path.read_text(encoding="utf-8") for path in paths}
