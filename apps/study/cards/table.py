"""Cards from the rows of a table."""

from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.limits import MB
from apps.study.anki.decks import subtopic_titles
from apps.study.anki.html import as_text
from apps.study.cards import cloze
from apps.study.cards.columns import Choice, Layout, Role, layout_of
from apps.study.cards.draft import Draft, checked, split_tags, tidy
from apps.study.cards.headings import role_named
from apps.study.cards.incoming import Entry, Problem, no_cards, some_of
from apps.study.cards.rows import HEADER_WITHIN, Row, Sheet, read_sheet
from apps.study.cards.text import MEDIA, media_names, without_media

MAX_TABLE_BYTES = 5 * MB
MAX_CARDS = 20_000


@dataclass
class Table:
    """Every row is among the entries, or is named by a problem or a notice."""

    layout: Layout
    entries: list[Entry] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    missing_media: set[str] = field(default_factory=set)


def read_cards(data: bytes, choice: Choice | None = None) -> Table:
    """A table to import: one that is ambiguous or has no card is refused."""
    table = read_table(data, choice or Choice())
    if not table.layout.indexes(Role.FRONT):
        detail = _("This file has no column of questions. Add one, and name it front.")
        raise AppError("no_header", detail)
    if table.layout.is_ambiguous:
        detail = _(
            "This file has several columns and no header. "
            "Give the numbers of two of them as front and back."
        )
        raise AppError("no_header", detail)
    if not table.entries:
        detail = _("This file has no cards. Put questions in one column and answers in the next.")
        raise no_cards(detail, table.problems)
    return table


def check_readable(data: bytes) -> None:
    """Refuse a file that no choice of columns can mend."""
    layout_of(_sheet(data), Choice())


def _sheet(data: bytes) -> Sheet:
    sheet = read_sheet(data, MAX_CARDS + HEADER_WITHIN + 1)
    _check_size(len(sheet.rows) - HEADER_WITHIN)
    return sheet


def read_table(data: bytes, choice: Choice) -> Table:
    sheet = _sheet(data)
    table = Table(layout_of(sheet, choice))
    _announce_layout(table)
    reader = _RowReader(sheet, table)
    for row in _joined(sheet, table):
        try:
            table.entries += reader.entries(row.cells)
        except AppError as error:
            table.problems.append(Problem(row.number, error.detail))
        _check_size(len(table.entries) + len(table.problems))
    return table


def _check_size(cards: int) -> None:
    if cards > MAX_CARDS:
        detail = _("A file holds at most %(most)s cards. Split it into several files.")
        raise AppError("too_many_cards", detail % {"most": MAX_CARDS})


def _announce_layout(table: Table) -> None:
    layout = table.layout
    above = _("This row stands above the column names, so it was taken for a title.")
    for row in layout.titles:
        if len(row.cells) > 1:
            table.problems.append(Problem(row.number, above))
        else:
            table.notices.append(str(Problem(row.number, above)))
    if layout.header:
        notice = _("Row %(row)s holds the column names: %(names)s.")
        names = some_of([column.name for column in layout.columns if column.name])
        table.notices.append(notice % {"row": layout.header.number, "names": tidy(names)})
    columns = layout.columns[: layout.max_width]
    sides = {each.role: each for each in columns if each.role in (Role.FRONT, Role.BACK)}
    is_named = all(role_named(each.name) == role for role, each in sides.items())
    if len(sides) == 2 < len(columns) and not is_named:
        notice = _("The questions are in column %(front)s, the answers in column %(back)s.")
        table.notices.append(notice % {role: each.number for role, each in sides.items()})
    unused = [column for column in columns if column.role == Role.UNUSED and column.samples]
    if unused:
        labels = ", ".join(f"{each.number} ({each.name or each.samples[0]})" for each in unused)
        table.notices.append(_("Columns left out: %(columns)s.") % {"columns": tidy(labels)})


def _joined(sheet: Sheet, table: Table) -> list[Row]:
    """Quizlet writes an answer of several lines as it is, so a line with no tab continues one."""
    layout = table.layout
    if sheet.separator != "\t" or sheet.is_from_anki or layout.header or layout.usual_width > 2:
        return layout.body
    groups: list[list[Row]] = []
    for row in layout.body:
        follows = (
            groups and len(groups[-1][0].cells) == 2 and groups[-1][-1].number == row.number - 1
        )
        if follows and not row.has_separator and not cloze.has_opening(row.cells[0]):
            groups[-1].append(row)
        else:
            groups.append([row])
    if numbers := [row.number for group in groups for row in group[1:]]:
        notice = _("These rows have no tab, so they continue the answer above them: %(rows)s.")
        table.notices.append(notice % {"rows": some_of(numbers)})
    return [
        first._replace(cells=[first.cells[0], "\n".join(r.cells[-1] for r in (first, *more))])
        if more
        else first
        for first, *more in groups
    ]


class _RowReader:
    def __init__(self, sheet: Sheet, table: Table) -> None:
        layout, directives = table.layout, sheet.directives
        self._table, self._width = table, layout.max_width
        self._sides = [layout.indexes(role) for role in (Role.FRONT, Role.BACK, Role.EXTRA)]
        self._tags, self._subtopic = layout.indexes(Role.TAGS), layout.indexes(Role.SUBTOPIC)[:1]
        self._is_html = directives.get("html", "").strip() == "true"
        self._shared_tags = tuple(directives.get("tags", "").split())
        self._spaced_tags = sheet.is_from_anki
        self._decks: dict[str, str] | None = None
        if self._subtopic and directives.get("deck column", "").strip() == str(
            self._subtopic[0] + 1
        ):
            names = {name for row in layout.body for name in row.cells[self._subtopic[0] :][:1]}
            self._decks = subtopic_titles({name: name.split("::") for name in names})

    def entries(self, cells: list[str]) -> list[Entry]:
        if len(cells) > self._width:
            detail = _("This row has too many cells. Put text that holds a separator in quotes.")
            raise AppError("too_many_cells", detail)
        cells = cells + [""] * (self._width - len(cells))
        front, back, extra = [self._side(cells, indexes) for indexes in self._sides]
        if "[" in front or "[" in back or "[" in extra:
            front, back, extra = self._without_files(front, back, extra)
        tags = self._shared_tags
        for index in self._tags:
            tags += tuple(cells[index].split()) if self._spaced_tags else split_tags(cells[index])
        title = cells[self._subtopic[0]] if self._subtopic else ""
        title = " ".join(tidy(title).split()) if self._decks is None else self._decks.get(title, "")
        return [Entry(draft, title) for draft in checked(Draft(front, back, extra, tags))]

    def _side(self, cells: list[str], indexes: list[int]) -> str:
        texts = [cells[index] for index in indexes if cells[index]]
        return "\n".join(map(as_text, texts) if self._is_html else texts)

    def _without_files(self, front: str, back: str, extra: str) -> list[str]:
        """A text file names its pictures and sounds, but does not hold them."""
        if self._is_html and any(each["picture"] for each in MEDIA.finditer(front)):
            detail = _("This question has a picture. Import the deck as an .apkg file to keep it.")
            raise AppError("picture", detail)
        sides = [front, back, extra]
        for index, side in enumerate(sides):
            if self._is_html or "[sound:" in side:
                self._table.missing_media |= media_names(tidy(side))
                sides[index] = without_media(side)
        return sides
