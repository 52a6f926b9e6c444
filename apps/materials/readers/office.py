"""Marking slides, exponents and indices in the XML of Word, PowerPoint and OpenDocument files.

The text is edited in place, since rewriting the tree would rename prefixes that attributes name.
"""

import io
import re
import zipfile
from collections.abc import Callable
from functools import cached_property
from html import escape, unescape

import anydoc

from apps.materials.readers.elements import attribute, element, word_setting
from apps.materials.readers.hidden import shown_in_open_document, shown_in_word
from apps.materials.readers.marks import LOWERED, RAISED, SCRIPT_END, SLIDE, TEX, TEX_END
from apps.materials.readers.symbol_font import CODES, PRIVATE_CODES

_PPTX_MARK = f"<p:sp><p:txBody><a:p><a:r><a:t>{SLIDE}</a:t></a:r></a:p></p:txBody></p:sp>"
_ODP_MARK = (
    f"<draw:page><draw:frame><draw:text-box><text:p>{SLIDE}</text:p></draw:text-box>"
    "</draw:frame></draw:page>"
)
_ODF_STYLE = re.compile(rf"<style:style\s[^<>]*/>|{element('style:style').pattern}")
_OMML_DOCUMENT = (
    '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math">'
    "<w:body><w:p>{}</w:p></w:body></w:document>"
)


def _mark_texts(run: str, tag: str, mark: str) -> str:
    if not mark:
        return run
    return re.sub(rf"(<{tag}(?:\s[^>]*)?>)([^<]+)", rf"\1{mark}\2{SCRIPT_END}", run)


def _translated(run: str, tag: str, codes: dict[int, str]) -> str:
    def translated(text: re.Match[str]) -> str:
        return text[1] + escape(unescape(text[2]).translate(codes), quote=False)

    return re.sub(rf"(<{tag}(?:\s[^>]*)?>)([^<]+)", translated, run)


def _word_symbols_as_text(run: str) -> str:
    """anydoc drops a symbol, and a non-breaking hyphen, which may be an exponent's minus."""

    def as_text(symbol: re.Match[str]) -> str:
        code = re.search(r'w:char="(?:[Ff0]0)?([0-9A-Fa-f]{2})"', symbol[0])
        is_known = code and attribute(symbol[0], "w:font") == "Symbol"
        letter = CODES.get(int(code[1], 16), "□") if code and is_known else "□"
        return f"<w:t>{escape(letter)}</w:t>"

    if 'w:ascii="Symbol"' in run:
        run = _translated(run, "w:t", CODES | PRIVATE_CODES)
    run = re.sub(r"<w:noBreakHyphen\s*/>", "<w:t>-</w:t>", run)
    return re.sub(r"<w:sym\s[^>]*/>", as_text, run)


class Office:
    def __init__(self, package: zipfile.ZipFile) -> None:
        self._package = package

    def editor(self, name: str) -> Callable[[str], str] | None:
        """The function that marks this part of the package, if it needs marks."""
        if re.fullmatch(r"word/(document\d*|footnotes|endnotes)\.xml", name):
            return self._word
        if re.fullmatch(r"ppt/slides/[^/]+\.xml", name):
            return lambda xml: self._drawing(xml).replace(
                "<p:spTree>", f"<p:spTree>{_PPTX_MARK}", 1
            )
        if re.fullmatch(r"ppt/notesSlides/[^/]+\.xml", name):
            return self._drawing
        return self._open_document if name == "content.xml" else None

    def _part(self, name: str) -> str:
        try:
            return self._package.read(name).decode(errors="replace")
        except KeyError:
            return ""

    @cached_property
    def _word_styles(self) -> dict[str, str]:
        styles = element("w:style").findall(self._part("word/styles.xml"))
        return {attribute(style, "w:styleId"): style for style in styles}

    def _word(self, xml: str) -> str:
        def marked(run: re.Match[str]) -> str:
            named = re.search(r'<w:rStyle w:val="([^"]*)"', run[0])
            formats = run[0] + (self._word_styles.get(named[1], "") if named else "")
            mark = _word_position(formats)
            return _mark_texts(_word_symbols_as_text(run[0]), "w:t", mark)

        return element("w:r").sub(marked, shown_in_word(xml, self._word_styles))

    def _drawing(self, xml: str) -> str:
        def marked(run: re.Match[str]) -> str:
            text = run[0]
            if '<a:latin typeface="Symbol"' in text:
                text = _translated(text, "a:t", CODES | PRIVATE_CODES)
            elif '<a:sym typeface="Symbol"' in text:
                text = _translated(text, "a:t", PRIVATE_CODES)
            return _mark_texts(text, "a:t", _position(attribute(text, "baseline")))

        def with_equations(table: re.Match[str]) -> str:  # anydoc skips those in a cell
            return element("a14:m").sub(_equation_as_run, table[0])

        return element("a:r").sub(marked, element("a:tbl").sub(with_equations, xml))

    def _open_document(self, xml: str) -> str:
        styles = _ODF_STYLE.findall(self._part("styles.xml") + xml)
        positions = {
            attribute(style, "style:name"): _position(attribute(style, "style:text-position"))
            for style in styles
        }
        open_marks: list[str] = []

        def marked(tag: re.Match[str]) -> str:
            if tag[1]:
                return (SCRIPT_END if open_marks and open_marks.pop() else "") + tag[0]
            mark = "" if any(open_marks) else positions.get(attribute(tag[0], "text:style-name"))
            open_marks.append(mark or "")
            return tag[0] + (mark or "")

        xml = shown_in_open_document(xml, styles)
        xml = re.sub(r"<(/?)text:span(?:\s[^>]*)?(?<!/)>", marked, xml)
        xml = element("text:page-number").sub("", xml)
        xml = element("draw:frame").sub(self._with_chart_data, xml)
        return re.sub(r"(?=<draw:page[\s>])", _ODP_MARK, xml)

    def _with_chart_data(self, frame: re.Match[str]) -> str:
        if not (found := re.search(r'<draw:object [^>]*xlink:href="(?:\./)?([^"]+?)/?"', frame[0])):
            return frame[0]
        content = self._part(f"{found[1]}/content.xml")
        if "<chart:chart" in content and (table := element("table:table").search(content)):
            return f"<draw:frame><draw:text-box>{table[0]}</draw:text-box></draw:frame>"
        return frame[0]


def _word_position(xml: str) -> str:
    position = word_setting(xml, "w:vertAlign") or ""
    return {"superscript": RAISED, "subscript": LOWERED}.get(position, "")


def _position(offset: str) -> str:
    """From "super", "sub" or a signed number, which a size may follow."""
    if offset.startswith(("sub", "-")):
        return LOWERED
    return RAISED if re.match(r"super|0*[1-9]", offset) else ""


def _equation_as_run(equation: re.Match[str]) -> str:
    omml = re.sub(r"</?a14:m(?:\s[^>]*)?>", "", equation[0])
    with zipfile.ZipFile(file := io.BytesIO(), "w") as package:
        package.writestr("word/document.xml", _OMML_DOCUMENT.format(omml))
    tex = anydoc.to_markdown_bytes(file.getvalue(), "docx").strip("$\n ")
    return f"<a:r><a:t>{TEX}{tex.encode().hex()}{TEX_END}</a:t></a:r>"
