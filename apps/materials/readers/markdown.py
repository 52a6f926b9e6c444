"""anydoc's blocks as Markdown, with what `marks.py` carried through written out."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from anydoc import Block, Document, Inline, List, Table

from apps.materials.readers import marks
from apps.materials.readers.pages import PICTURE_MARK
from apps.materials.readers.scripts import as_script

_SCRIPT = re.compile(f"([{marks.RAISED}{marks.LOWERED}])([^\ufdd0-\ufdd2]*){marks.SCRIPT_END}")
_ADJOINING = re.compile(
    f"([{marks.RAISED}{marks.LOWERED}])[^\ufdd0-\ufdd2]*{marks.SCRIPT_END}"
    f"(?:\\1[^\ufdd0-\ufdd2]*{marks.SCRIPT_END})+"
)
_SCRIPT_MARK = re.compile("[\ufdd0-\ufdd2]")
_TEX = re.compile(f"{marks.TEX}((?:[0-9a-f]{{2}})*){marks.TEX_END}")
_SPECIAL = re.compile(r"[\\*`$]|<(?=[A-Za-z/])|(?<!\w)_(?=[^\W_])|\](?=\()")
_UPRIGHT_SIGN = re.compile(r"\\mathrm\{([-+=<>,.()/]|\\(?:pm|times|cdot|div|leq?|geq?|neq?))\}")
_FORMULA = re.compile(r"(?<!\\)\$[^$]+\$")
_ROMAN = ((10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"))


class Writer:
    """A picture becomes `[🖼 N: its description]`, where N is its place in `assets`, from 1."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._notes = {note.id: note for note in document.notes}

    def text(self) -> str:
        return self._blocks(self._document.blocks)

    def _blocks(self, blocks: Iterable[Block] | None) -> str:
        return "\n\n".join(text for block in blocks or () if (text := self._block(block)).strip())

    def _block(self, block: Block) -> str:
        if block.list:
            return "\n".join(self._items(block.list))
        if block.table:
            return self._table(block.table)
        if block.kind == "block_quote":
            return re.sub(r"(?m)^", "> ", quote) if (quote := self._blocks(block.blocks)) else ""
        if block.kind == "code_block":
            return f"```{block.lang or ''}\n{_plain(block.text or '').rstrip()}\n```"
        if block.kind == "math":
            return f"$${_tex(block.text)}$$"
        text = self._inlines(block.content, plain=block.kind == "heading").strip()
        if block.kind == "heading" and text:
            return f"{'#' * (block.level or 1)} {' '.join(text.split())}"
        return re.sub(r"(?m)^#", r"\\#", text)

    def _items(self, items: List) -> Iterator[str]:
        for number, item in enumerate(items.items, items.start):
            label = item.marker_label or _label(items.marker, number)
            marker = f"{label} " if re.fullmatch(r"-|\d+[.)]", label) else f"- {label} "
            indent = "\n" + " " * len(marker)
            yield marker + re.sub(r"\n+", indent, self._blocks(item.blocks))

    def _table(self, table: Table) -> str:
        cells = [[slot.cell and self._blocks(slot.cell.blocks) for slot in r] for r in table.grid]
        if table.kind == "layout" or max(map(len, cells), default=0) < 2:
            return "\n\n".join(cell for row in cells for cell in row if cell)
        for number, row in enumerate(table.grid):
            for column, slot in enumerate(row):  # a row must make sense apart from the one above
                if slot.origin_row is not None and slot.origin_col == column:
                    cells[number][column] = cells[slot.origin_row][column]
        header, *rows = ([_cell(cell or "") for cell in row] for row in cells)
        lines = [header, ["---"] * len(header), *(row for row in rows if any(row))]
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)

    def _inlines(self, inlines: Iterable[Inline] | None, plain: bool = False) -> str:
        parts: list[str] = []
        for style, group in groupby(_unlinked(inlines), _style):
            if style is None:
                parts += map(self._inline, group)
                continue
            text = _with_scripts("".join(inline.text or "" for inline in group))
            text = text if style == "`" else _SPECIAL.sub(r"\\\g<0>", text)
            if style and not plain and (words := text.strip()):
                text = text.replace(words, f"{style}{words}{style}")
            parts.append(text)
        return _TEX.sub(_decoded_tex, _plain("".join(parts), keep_tex=True))

    def _inline(self, inline: Inline) -> str:
        if inline.kind == "math":
            return f"${_tex(inline.text)}$" if inline.text else ""
        if inline.kind == "image":
            asset = inline.source.asset_id if inline.source else None
            number = "" if asset is None else f" {asset + 1}"
            alt = " ".join(re.sub(r"[\[\]]", "", inline.alt or "").split())[:300]
            return f"{PICTURE_MARK}{number}{': ' if alt else ''}{alt}]"
        if note := self._notes.pop(inline.note_id or "", None):
            return f" [{' '.join(self._blocks(note.blocks).split())}]"
        if inline.kind == "checkbox":
            return "☑" if inline.checked else "☐"
        return "  \n" if inline.kind == "line_break" else ""


def _unlinked(inlines: Iterable[Inline] | None) -> Iterator[Inline]:
    for inline in inlines or ():
        if inline.kind == "link":
            yield from _unlinked(inline.content)
        elif inline.kind != "anchor":
            yield inline


def _style(inline: Inline) -> str | None:
    """The Markdown around a text; None for what is no text."""
    if inline.kind != "text" or not (style := inline.style):
        return None
    return "`" if style.code else "~~" if style.strike else "**" if style.bold else ""


def _with_scripts(text: str) -> str:
    text = _ADJOINING.sub(lambda s: s[1] + _SCRIPT_MARK.sub("", s[0]) + marks.SCRIPT_END, text)
    while (written := _SCRIPT.sub(lambda s: as_script(s[2], s[1] == marks.RAISED), text)) != text:
        text = written  # from the innermost outwards
    return text


def _plain(text: str, keep_tex: bool = False) -> str:
    """Also for a script that reaches across several styles."""
    text = _SCRIPT_MARK.sub("", _with_scripts(text))
    return text if keep_tex else _TEX.sub(_decoded_tex, text)


def _decoded_tex(found: re.Match[str]) -> str:
    return f"${_tex(bytes.fromhex(found[1]).decode(errors='replace'))}$"


def _tex(source: str | None) -> str:
    return " ".join(_UPRIGHT_SIGN.sub(r" \1 ", source or "").split())


def _cell(text: str) -> str:
    """A bar would end the cell, and in LaTeX an escaped one is a double bar."""
    text = _FORMULA.sub(lambda f: f[0].replace(r"\|", r"\Vert{}").replace("|", r"\vert{}"), text)
    return re.sub(r"\s*\n\s*", "<br>", text.strip()).replace("|", r"\|")


def _label(marker: str, number: int) -> str:
    if marker == "bullet":
        return "-"
    label = str(number)
    if marker.endswith("alpha") and 0 < number <= 26:
        label = chr(ord("a") + number - 1)
    elif marker.endswith("roman") and 0 < number < 40:
        label = ""
        for value, letters in _ROMAN:
            count, number = divmod(number, value)
            label += letters * count
    return f"{label.upper() if marker.startswith('upper') else label}."
