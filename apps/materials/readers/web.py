"""A saved web page, or a book's chapter, as the plain XHTML that anydoc reads well."""

import email
import email.policy
import re
from collections.abc import Iterator
from html import escape, unescape

from selectolax.lexbor import LexborHTMLParser, LexborNode

from apps.materials.readers.marks import LOWERED, RAISED, SCRIPT_END, TEX, TEX_END

# The files that make one chapter, "page.xhtml", an EPUB.
EPUB_FRAME = {
    "mimetype": "application/epub+zip",
    "META-INF/container.xml": (
        '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>'
        '<rootfile full-path="book.opf" media-type="application/oebps-package+xml"/>'
        "</rootfiles></container>"
    ),
    "book.opf": (
        '<package xmlns="http://www.idpf.org/2007/opf"><metadata/><manifest>'
        '<item id="page" href="page.xhtml" media-type="application/xhtml+xml"/>'
        '</manifest><spine><itemref idref="page"/></spine></package>'
    ),
}
_NOT_CONTENT = (
    'script:not([type^="math/tex"]), style, template, noscript, nav, [role="navigation"], iframe, '
    # Typeset formulas come twice: drawn, and as MathML or TeX.
    ".katex-html, .MathJax_Preview, .MathJax, .MathJax_Display, .mwe-math-element img, "
    'mjx-container > [aria-hidden="true"]'
)
_ATTRIBUTES = ("alt", "src", "colspan", "rowspan", "start", "type", "value", "id")
_MATH_ATTRIBUTES = ("encoding", "open", "close", "separators", "mathvariant", "linethickness")
_SELF_CLOSED = re.compile(rb"<(?!br\b)([\w:-]+)((?:\s[^<>]*)?)/>")
_TEX_IN_TEXT = re.compile(
    r"\\\((.{1,2000}?)\\\)|\\\[(.{1,2000}?)\\\]|\$\$(.{1,2000}?)\$\$", re.DOTALL
)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_POSITION = re.compile(r"vertical-align:\s*(super|sub)\b")
_MAX_DEPTH = 100


def page_as_xhtml(content: bytes) -> str:
    """From HTML, or from the single file (MHTML) that browsers also save."""
    if re.search(rb"(?im)^content-type:\s*multipart/related", content[:2000]):
        saved = email.message_from_bytes(content, policy=email.policy.default)
        if body := saved.get_body(("html",)):
            content = body.get_payload(decode=True)  # type: ignore[assignment]
    return _xhtml(content)


def chapter_as_xhtml(content: bytes) -> str:
    """An HTML parser would take XHTML's `<title/>` for an element that never ends."""
    return _xhtml(_SELF_CLOSED.sub(rb"<\1\2></\1>", content))


def _xhtml(content: bytes) -> str:
    tree = LexborHTMLParser(content, encoding=True)
    for node in reversed(tree.css(_NOT_CONTENT)):
        if node.css_first("mjx-assistive-mml") is None:
            node.decompose()
    body = "".join(_children(tree.body, _script_classes(content), 0)) if tree.body else ""
    return (
        f'<html xmlns="http://www.w3.org/1999/xhtml"><body>{_NOT_XML.sub("", body)}</body></html>'
    )


def _script_classes(content: bytes) -> dict[str, str]:
    """Google Docs and word processors raise text with a class, not with `<sup>`."""
    rules = re.findall(rb"\.([\w-]{1,60})\s*\{[^{}]*vertical-align:\s*(super|sub)\b", content)
    return {name.decode(): position.decode() for name, position in rules}


def _children(parent: LexborNode, classes: dict[str, str], depth: int) -> Iterator[str]:
    for node in parent.iter(include_text=True):
        if node.is_text_node:
            text = escape(node.text_content or "", quote=False)
            is_code = parent.tag in ("pre", "code", "annotation")
            yield text if is_code else _TEX_IN_TEXT.sub(_marked_match, text)
        elif node.is_element_node and depth < _MAX_DEPTH:
            yield _element(node, classes, depth + 1)
        elif node.is_element_node:
            yield escape(node.text(), quote=False)


def _element(node: LexborNode, classes: dict[str, str], depth: int) -> str:
    tag, attributes = re.sub(r"^.*:|[^a-z\d]", "", node.tag or "") or "span", node.attributes
    if tag == "script":
        return _marked_tex(node.text())
    if tag == "svg":
        inner = node.css_first("image")
        source = inner and (inner.attributes.get("xlink:href") or inner.attributes.get("href"))
        return f'<img src="{escape(source)}" alt=""/>' if source else ""
    inside = "".join(_children(node, classes, depth))
    if mark := _script_mark(node, classes):
        is_marked = tag == "a" and RAISED in inside  # a note's link, around or in its <sup>
        return inside if is_marked else f"{mark}{inside}{SCRIPT_END}"
    kept = {
        name: value
        for name in (*_ATTRIBUTES, *_MATH_ATTRIBUTES)
        if (value := attributes.get(name)) and not value.startswith("data:")
    }
    if tag == "math":
        kept["xmlns"] = "http://www.w3.org/1998/Math/MathML"
    if tag == "img":
        kept.setdefault("src", "missing")
        if "alt" not in attributes:  # anydoc drops a picture that has neither bytes nor words
            kept["alt"] = kept["src"].rpartition("/")[2]
    written = "".join(f' {name}="{escape(value)}"' for name, value in kept.items())
    tag = tag if tag[0].isalpha() else "span"
    return f"<{tag}{written}>{inside}</{tag}>"


def _script_mark(node: LexborNode, classes: dict[str, str]) -> str:
    tag, attributes = node.tag or "", node.attributes
    in_sup = node.parent is not None and node.parent.tag == "sup"
    position = {"sup": "super", "sub": "sub"}.get(tag)
    if "noteref" in f"{attributes.get('epub:type')} {attributes.get('role')}" and not in_sup:
        position = "super"
    elif tag == "span":
        styled = _POSITION.search(attributes.get("style") or "")
        named = (
            classes[name] for name in (attributes.get("class") or "").split() if name in classes
        )
        position = styled[1] if styled else next(named, None)
    return {"super": RAISED, "sub": LOWERED}.get(position or "", "")


def _marked_match(found: re.Match[str]) -> str:
    return _marked_tex(unescape(found[1] or found[2] or found[3]))


def _marked_tex(tex: str) -> str:
    return f"{TEX}{tex.encode().hex()}{TEX_END}"
