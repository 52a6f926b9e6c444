"""The guide as a PDF. Typst gets it as a JSON tree, so no text in it is ever run as markup."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from apps.study.guide.markup import as_html

TEMPLATE = Path(__file__).with_name("guide.typ")
_FONTS = Path(__file__).with_name("typefaces")
# Typst refuses deep recursion; anything nested further keeps its words and loses its shape.
_MAX_DEPTH = 16
_BLOCKS = {"body", "ul", "ol", "table", "thead", "tbody", "tr"}

Tree = str | dict[str, Any]


def as_pdf(title: str, subtitle: str, lang: str, sections: Iterable[tuple[str, str]]) -> bytes:
    """`sections` are pairs of a heading and its Markdown."""
    import typst

    data = {
        "title": title,
        "subtitle": subtitle,
        "lang": lang,
        "sections": [{"title": heading, "body": _parsed(body)} for heading, body in sections],
    }
    return typst.compile(  # type: ignore[misc]  # its stubs want the fonts as bytes too
        TEMPLATE.read_bytes(),
        font_paths=[_FONTS],
        sys_inputs={"guide": json.dumps(data)},
    )


def _parsed(text: str) -> Tree:
    from selectolax.lexbor import LexborHTMLParser

    return _tree(LexborHTMLParser(as_html(text)).body, 0)


def _tree(node: Any, depth: int) -> Tree:
    if node.tag == "-text":
        text = node.text()
        return text.strip("\n").replace("\n", " ")
    if node.tag == "pre":
        return {"tag": "pre", "children": [node.text().rstrip()], "attributes": {}}
    if depth > _MAX_DEPTH and node.tag not in _BLOCKS | {"mtr", "mtd"}:
        return node.text()
    children = [_tree(child, depth + 1) for child in node.iter(include_text=True)]
    kept = [child for child in children if child and not (node.tag in _BLOCKS and child == " ")]
    attributes = {name: value or "" for name, value in node.attributes.items()}
    styles = (rule.partition(":") for rule in attributes.pop("style", "").split(";"))
    attributes |= {name.strip(): value.strip() for name, _, value in styles if value}
    return {"tag": node.tag, "children": kept, "attributes": attributes}
