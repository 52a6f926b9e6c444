import uuid
from itertools import groupby
from pathlib import PurePath
from typing import IO

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import Owned
from apps.jobs.models import Job
from apps.projects.models import TITLE_LENGTH, Project


def _stored_name(material: "Material", name: str) -> str:
    return f"materials/{uuid.uuid4().hex}{PurePath(name).suffix}"


class Material(Owned):
    """A file that the tutor teaches from."""

    class Kind(models.TextChoices):
        PDF = "pdf", "PDF"
        MARKDOWN = "md", "Markdown"
        TEXT = "txt", _("Plain text")
        PHOTO = "jpg", _("Photo")

    project = models.ForeignKey(Project, models.CASCADE, related_name="materials")
    title = models.CharField(_("title"), max_length=TITLE_LENGTH)
    kind = models.CharField(max_length=3, choices=Kind)
    file = models.FileField(upload_to=_stored_name)
    digest = models.CharField(max_length=64)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    page_count = models.PositiveIntegerField(default=0)
    passage_count = models.PositiveIntegerField(default=0)  # set once they can be searched
    pages_without_text = models.JSONField(default=list)
    problem = models.TextField(blank=True)  # why those pages were not read

    class Meta:
        constraints = [models.UniqueConstraint("project", "digest", name="one_copy_per_project")]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("materials:page", args=[self.pk, 1])

    @property
    def lang(self) -> str:
        """The language of its text; empty if unknown."""
        return ""

    def open(self) -> IO[bytes]:
        return self.file.storage.open(self.file.name or "")

    @property
    def pages_named(self) -> str:
        """The pages without text, as "2, 5–9"."""
        pages = enumerate(self.pages_without_text)
        runs = ([page for _, page in run] for _, run in groupby(pages, lambda at: at[1] - at[0]))
        return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)

    def text(self) -> str:
        """All of it, in reading order."""
        return "\n\n".join(self.passages.values_list("text", flat=True))


class Passage(models.Model):
    """What the tutor is given and may cite. It never changes, so a citation stays true."""

    material = models.ForeignKey(Material, models.CASCADE, related_name="passages", db_index=False)
    page = models.PositiveIntegerField()
    heading = models.CharField(max_length=200, blank=True)
    text = models.TextField()
    # Its place among the characters of a PDF's page; both 0 for other text.
    start = models.PositiveIntegerField(default=0)
    end = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["material_id", "page", "id"]
        indexes = [models.Index(fields=["material", "page"])]

    def __str__(self) -> str:
        return gettext("%(title)s, p. %(page)d") % {"title": self.material, "page": self.page}

    def get_absolute_url(self) -> str:
        page = reverse("materials:page", args=[self.material_id, self.page])
        return f"{page}?passage={self.pk}#cited"


class Term(models.Model):
    """One row of a material's search index: see `bm25.py`."""

    material = models.ForeignKey(Material, models.CASCADE, related_name="terms", db_index=False)
    term = models.CharField(max_length=50)
    postings = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["material", "term"], name="one_row_per_term")
        ]

    def __str__(self) -> str:
        return self.term
