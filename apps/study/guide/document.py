"""The study guide: what a model explained, followed by what the project itself holds."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from django.http import HttpResponse
from django.utils import translation
from django.utils.translation import gettext as _

from apps.core.downloads import download, file_name
from apps.projects.models import Project
from apps.study import prompt_context
from apps.study.cards.models import SEALED
from apps.study.cards.text import MEDIA, as_markdown
from apps.study.guide.pdf import as_pdf
from apps.study.models import Card, Guide
from apps.study.progress.mastery import label_of, mastery_map

_IN_A_GUIDE = 60
_NOTEBOOK_WORDS = 450_000  # NotebookLM takes 500,000 words in one source


class Section(NamedTuple):
    title: str
    body: str  # Markdown


@dataclass(frozen=True)
class Document:
    title: str
    goal: str
    sections: list[Section]

    @property
    def markdown(self) -> str:
        parts = [f"# {_line(self.title)}", as_markdown(self.goal)]
        parts += [f"## {_line(title)}\n\n{body}" for title, body in self.sections]
        return "\n\n".join(filter(None, parts)) + "\n"


def study_guide(project: Project, most: int | None = _IN_A_GUIDE) -> Document:
    """In the project's language, with at most this many cards and questions."""
    written = Guide.objects.filter(project=project).values_list("sections", flat=True).first()
    questions = list(project.questions.order_by("pk")[:most])
    notes = project.notes.order_by("-pk").values_list("text", flat=True)[:most]
    with translation.override(project.lang):
        sections = [
            *(Section(**section) for section in written or []),
            Section(_("Where you stand"), _listed(_standing(project))),
            Section(
                _("What the sessions covered"), _listed(prompt_context.summaries(project, most))
            ),
            Section(_("Watch out for"), _listed(notes)),
            _facts(project, most),
            Section(_("Questions"), _listed((each.text for each in questions), numbered=True)),
            Section(_("Answers"), _listed((each.answer for each in questions), numbered=True)),
        ]
    return Document(project.topic, project.goal, [each for each in sections if each.body])


def notebook_source(project: Project) -> Document:
    """The guide with every card and question, then the materials' text, as far as it fits."""
    guide = study_guide(project, most=None)
    whole = [*guide.sections, *(Section(*each) for each in prompt_context.material_texts(project))]
    room, sections = _NOTEBOOK_WORDS, []
    for title, body in whole:
        ends = [word.end() for word in re.finditer(r"\S+", body)]
        if len(ends) > room:
            note = _("The rest is left out, to stay within the size of one NotebookLM source.")
            sections.append(Section(title, f"{body[: ends[room]]}\n\n{note}"))
            break
        room -= len(ends)
        sections.append(Section(title, body))
    return Document(guide.title, guide.goal, sections)


def export_guide(project: Project, extension: str) -> HttpResponse:
    if extension == "txt":
        name = file_name(f"{project.topic[:60]} notebooklm", extension)
        return download(notebook_source(project).markdown, name, "text/plain; charset=utf-8")
    guide, name = study_guide(project), file_name(project.topic, extension)
    if extension == "md":
        return download(guide.markdown, name, "text/markdown; charset=utf-8")
    pdf = as_pdf(guide.title, guide.goal, project.lang, guide.sections)
    return download(pdf, name, "application/pdf")


def _standing(project: Project) -> list[str]:
    return [f"{row.title}: {label_of(row)}" for row in mastery_map(project) if row.title]


def _facts(project: Project, most: int | None) -> Section:
    cards = project.cards.filter(~SEALED, status=Card.Status.ACTIVE)
    total = cards.count()
    drafts = [card.draft for card in cards.order_by("pk")[:most]]
    body = _listed(f"{_in_words(draft.question)}\n→ {_in_words(draft.answer)}" for draft in drafts)
    if total > len(drafts):
        note = _("These are the first %(shown)s of %(total)s cards.")
        body += "\n\n" + note % {"shown": len(drafts), "total": total}
    return Section(_("Facts to remember"), body)


def _in_words(side: str) -> str:
    """A guide holds no files: it marks a picture's place, and a sound's if that is all there is."""
    text = MEDIA.sub(lambda file: _("[picture]") if file["picture"] else "", side).strip()
    return text or _("[sound]")


def _listed(texts: Iterable[str], numbered: bool = False) -> str:
    items = []
    for number, text in enumerate(texts, 1):
        marker = f"{number}. " if numbered else "- "
        items.append(marker + as_markdown(text).replace("\n", "\n" + " " * len(marker)))
    return "\n".join(items)


def _line(text: str) -> str:
    return as_markdown(" ".join(text.split()))
