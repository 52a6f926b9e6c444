"""Cards from a CSV file, or from the text that Anki exports."""

import csv
import html
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from django.utils.text import slugify
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.limits import MB
from apps.core.text import decode_csv
from apps.study.cards import cloze
from apps.study.cards.draft import Draft, checked, split_tags, tidy

MAX_FILE_BYTES = 5 * MB
MAX_CARDS = 20_000
_SAMPLE = 200
_HEADER_WITHIN = 10
_SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|"}
_NAMES = {
    "front": """front question term word prompt text cloze frente anverso pregunta termino palabra
        texto vorderseite frage begriff wort concept concepto konzept vocabulary vocabulario
        vokabel questions preguntas fragen""",
    "back": """back answer definition translation meaning reverso dorso respuesta definicion
        traduccion significado ruckseite rueckseite antwort ubersetzung uebersetzung bedeutung
        answers respuestas antworten""",
    "extra": """extra back-extra note notes example explanation nota notas ejemplo explicacion
        notiz notizen beispiel erklarung""",
    "tags": "tags tag etiquetas etiqueta schlagworter schlagwoerter schlagworte",
    "subtopic": "subtopic topic subtema tema unterthema thema",
    "language": """english spanish german french italian portuguese ingles espanol aleman frances
        italiano portugues englisch spanisch deutsch franzosisch italienisch""",
}
_COLUMN_NAMED = {name: column for column, names in _NAMES.items() for name in names.split()}
_FILLER = re.compile(r"^(correct|richtige)-|-(correcta|en|in|auf)\b")
_DIRECTIVE = re.compile(
    r"\n*(?:#(separator|html|tags|columns|deck|notetype|\w+ column):|(sep)=)(.*)\n"
)
_FENCED = re.compile(r"(\s*)```\w*(\n.*\n)```\s*", re.DOTALL)  # as copied from a chat
_TABLE_RULE = re.compile(r"\|?(?::?-{2,}:?\|)+:?-{2,}:?")  # under a Markdown table's header
_LINE_BREAK = re.compile(r"<br\s*/?>|</?(?:div|p|li)\b[^<>]*>", re.IGNORECASE)
_RAISED = re.compile(r"<sup>([^<>]+)</sup>", re.IGNORECASE)
_ELEMENT = re.compile(r"</?[A-Za-z][^<>]*>")

Columns = dict[str, int]


class Row(NamedTuple):
    number: int
    cells: list[str]


class Problem(NamedTuple):
    row: int
    detail: str


class Entry(NamedTuple):
    draft: Draft
    subtopic: str


@dataclass
class Table:
    entries: list[Entry] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def read_cards(data: bytes) -> Table:
    """Every row becomes cards or a problem that names it; a file with no card is refused."""
    text = _decoded(data)
    directives, text = _directives("".join(m.groups()) if (m := _FENCED.fullmatch(text)) else text)
    rows = list(islice(_rows(text, _separator(text, directives)), MAX_CARDS + _HEADER_WITHIN + 1))
    columns, width, first = _layout(rows, directives)
    above = _("This row stands above the column names, so it was taken for a title.")
    titles = [row for row in rows[: max(0, first - 1)] if len(row.cells) > 1]
    table = Table(problems=[Problem(row.number, above) for row in titles])
    for row in rows[first:]:
        try:
            table.entries += _entries(row.cells, columns, width, directives)
        except AppError as error:
            table.problems.append(Problem(row.number, error.detail))
        if len(table.entries) + len(table.problems) > MAX_CARDS:
            detail = _("A file holds at most %(most)s cards. Split it into several files.")
            raise AppError("too_many_cards", detail % {"most": MAX_CARDS})
    if not table.entries:
        detail = _("This file has no cards. Put questions in one column and answers in the next.")
        causes = [_at(*problem) for problem in table.problems[:1]]
        raise AppError("no_cards", " ".join([detail, *causes]))
    return table


def _at(row: int, detail: str) -> str:
    return _("Row %(row)s: %(detail)s") % {"row": row, "detail": detail}


def _decoded(data: bytes) -> str:
    return decode_csv(data).replace("\r\n", "\n").replace("\r", "\n")


def _directives(text: str) -> tuple[dict[str, str], str]:
    """The settings that Anki or Excel put first. Their lines stay, empty, for the row numbers."""
    found, position, lines = {}, 0, 0
    while match := _DIRECTIVE.match(text, position):
        found[match[1] or "separator"] = match[3]
        position, lines = match.end(), lines + match[0].count("\n")
    return found, "\n" * lines + text[position:]


def _rows(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            cells = [cell.strip() for cell in cells]
            while cells and not cells[-1]:
                cells.pop()
            if cells and not _TABLE_RULE.fullmatch("|".join(cells)):
                yield Row(number, cells)
    except csv.Error:
        detail = _("A quotation mark is not closed or is out of place. Save the file as CSV again.")
        raise AppError("bad_csv", _at(number + 1, detail)) from None


def _separator(text: str, directives: dict[str, str]) -> str:
    """The one that yields a header, or else splits the most rows."""
    named = directives.get("separator", "")
    if len(named := _SEPARATORS.get(named.strip().lower(), named)) == 1 and named not in ' "':
        return named

    def merit(separator: str) -> tuple[int, int, bool]:
        rows: list[Row] = []
        try:
            rows.extend(islice(_rows(text, separator), _SAMPLE))
        except AppError:
            rows = rows[:_HEADER_WITHIN]
        header = _header(rows)
        split = [row for row in rows if len(row.cells) > 1 or cloze.has_opening(row.cells[0])]
        whole = [row for row in split if all(map(cloze.is_well_formed, row.cells))]
        # In "to be,ser; estar", the one with a space after it is punctuation.
        is_tight = re.search(rf"{re.escape(separator)}[^ \d\n]", text)
        return len(header[1]) if header else 0, len(whole), bool(is_tight)

    return max(_SEPARATORS.values(), key=merit)


def _header(rows: list[Row]) -> tuple[int, Columns] | None:
    """A row of column names. Only titles may stand above it: "word, palabra" is also a card."""
    for index, row in enumerate(rows[:_HEADER_WITHIN]):
        names = [_column_named(cell) for cell in row.cells]
        columns = {name: names.index(name) for name in names if name}
        gaps_follow = any(cloze.has_opening(below.cells[0]) for below in rows[index + 1 :][:1])
        if len(names) == 1 and not gaps_follow:  # a title, such as "Vocabulary"
            continue
        languages = [at for at, name in enumerate(names) if name == "language"]
        unnamed = [side for side in ("front", "back") if side not in columns]
        if all(len(title.cells) == 1 for title in rows[:index]):
            if 0 < len(unnamed) <= len(languages):
                return index, columns | dict(zip(unnamed, languages, strict=False))
            if "back" in columns and len(columns) > 1 and all(names):
                return index, columns
        if "front" in columns and ("back" in columns or len(columns) == len(names)):
            above = [row for row in rows[:index] if len(row.cells) >= max(2, len(names))]
            return (index, columns) if len(above) < 3 else None
    return None


def _column_named(cell: str) -> str | None:
    """Also "Respuesta correcta" or "English word", but not "I speak English"."""
    slug = slugify(cell[:40])
    words = [_COLUMN_NAMED.get(word) for word in _FILLER.sub("", slug).split("-")]
    named = set(words) - {"language"}
    return _COLUMN_NAMED.get(slug) or (named.pop() if len(named) == 1 else None)


def _layout(rows: list[Row], directives: dict[str, str]) -> tuple[Columns, int, int]:
    """Which cell holds what, how many cells a row may have, and where the cards begin."""
    if directives.keys() - {"separator"}:
        return _anki_columns(directives), max((len(row.cells) for row in rows), default=0), 0
    if header := _header(rows):
        index, columns = header
        if "front" not in columns:
            detail = _("This file has no column of questions. Add one, and name it front.")
            raise AppError("no_header", detail)
        return columns, len(rows[index].cells), index + 1
    widths = Counter(len(row.cells) for row in rows)
    usual = max(widths, key=lambda width: (widths[width], -width), default=2)
    if usual > 3:
        detail = _("This file has several columns and no header. Name two of them front and back.")
        raise AppError("no_header", detail)
    if usual == 3 and _are_numbered(rows):
        return {"front": 1, "back": 2}, usual, 0
    return {"front": 0, "back": 1, "tags": 2}, max(2, usual), 0


def _are_numbered(rows: list[Row]) -> bool:
    """As "1,dog,perro" is. In "1,uno,numbers", the last cell is a tag, and so it repeats."""
    cards = [row.cells for row in rows if len(row.cells) == 3]
    runs_on = all(cells[0].rstrip(".") == str(n) for n, cells in enumerate(cards, 1))
    return runs_on and 2 * len({cells[2] for cells in cards}) > max(2, len(cards))


def _anki_columns(directives: dict[str, str]) -> Columns:
    special = {
        name.removesuffix(" column"): int(value) - 1
        for name, value in directives.items()
        if name.endswith(" column") and re.fullmatch(r"[1-9][0-9]?", value.strip())
    }
    free = (index for index in range(100) if index not in special.values())
    return special | dict(zip(("front", "back", "extra"), free, strict=False))


def _entries(
    cells: list[str], columns: Columns, width: int, directives: dict[str, str]
) -> list[Entry]:
    if len(cells) > width:
        detail = _("This row has too many cells. Put text that holds a separator in quotes.")
        raise AppError("too_many_cells", detail)
    values = {name: cells[index] for name, index in columns.items() if index < len(cells)}
    sides = [values.get(name, "") for name in ("front", "back", "extra")]
    if directives.get("html", "").strip() == "true":
        sides = [_from_html(side) for side in sides]
    listed = values.get("tags", "")
    tags = tuple(listed.split()) if "tags column" in directives else split_tags(listed)
    drafts = checked(Draft(sides[0], sides[1], sides[2], tags))
    return [Entry(draft, " ".join(tidy(values.get("subtopic", "")).split())) for draft in drafts]


def _from_html(side: str) -> str:
    if "<img" in side.lower():
        raise AppError("picture", _("This card has a picture, and cards here hold only text."))
    side = _RAISED.sub(_as_power, side)
    text = _ELEMENT.sub("", _LINE_BREAK.sub("\n", side.replace("</div><div>", "<br>")))
    return html.unescape(text).replace("\xa0", " ")


def _as_power(raised: re.Match[str]) -> str:
    """Without its tags, 10<sup>3</sup> would be 103. The ending of 1<sup>st</sup> is no power."""
    if re.fullmatch(r"st|nd|rd|th|[eè]r?e?|[eè]me|[oa]", raised[1]):
        return raised[1]
    return f"^{raised[1]}" if re.fullmatch(r"[-−]?\d+|\d?[+-]|\w", raised[1]) else f"^({raised[1]})"
