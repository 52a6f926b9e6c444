import uuid
from pathlib import PurePath
from typing import IO

from django.db import models
from django.db.models.fields.files import FieldFile
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import Owned
from apps.jobs.models import Job
from apps.projects.models import TITLE_LENGTH, Project

READER_VERSION = 2  # raise it when stored files would gain from being read again


def _stored_name(document: "Document", name: str) -> str:
    return f"materials/{uuid.uuid4().hex}{PurePath(name).suffix}"


class Kind(models.TextChoices):
    PDF = "pdf", "PDF"
    WORD = "docx", "Word"
    POWERPOINT = "pptx", "PowerPoint"
    OPEN_TEXT = "odt", "OpenDocument"
    OPEN_SLIDES = "odp", _("OpenDocument slides")
    EPUB = "epub", "EPUB"
    WEB_PAGE = "html", _("Web page")
    WEB_ARCHIVE = "mhtml", _("Web page")
    MARKDOWN = "md", "Markdown"
    TEXT = "txt", _("Plain text")
    PHOTO = "jpg", _("Photo")


SLIDE_KINDS = (Kind.POWERPOINT, Kind.OPEN_SLIDES)
TEXT_KINDS = (Kind.MARKDOWN, Kind.TEXT)
VISUAL_KINDS = (Kind.PDF, Kind.PHOTO)  # each of their pages can be shown as a picture


class Document(models.Model):
    """A stored file with its text and index, shared by the materials that are this file.

    It holds nothing about who added it, and is deleted with its last material.
    """

    digest = models.CharField(max_length=64, db_index=True)
    kind = models.CharField(max_length=5, choices=Kind)
    file = models.FileField(upload_to=_stored_name)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")  # last to read it
    reader_version = models.PositiveSmallIntegerField(default=0)  # 0 until it has been read
    is_indexed = models.BooleanField(default=True)  # false from a change of text to its indexing
    # It has text from a model on somebody's own key, so other people's uploads do not join it.
    is_private = models.BooleanField(default=False, db_default=False)
    lang = models.CharField(max_length=2, blank=True)
    page_count = models.PositiveIntegerField(default=0)
    passage_count = models.PositiveIntegerField(default=0)  # set once they can be searched
    # A page leaves these two lists when a model has read it.
    pages_without_text = models.JSONField(default=list)  # scans, and those mostly of pictures
    unreliable_pages = models.JSONField(default=list)  # with built-up formulas
    pictures = models.JSONField(default=dict)  # page → names in the file, if it is a zip

    def __str__(self) -> str:
        return f"Document {self.pk}"

    def open(self) -> IO[bytes]:
        return self.file.storage.open(self.file.name or "")

    @property
    def is_outdated(self) -> bool:
        return self.reader_version < READER_VERSION

    @property
    def pages_for_model(self) -> list[int]:
        """Those that need a vision model, and that one can be shown."""
        return sorted(filter(self.can_show, {*self.pages_without_text, *self.unreliable_pages}))

    def can_show(self, page: int) -> bool:
        if self.kind in VISUAL_KINDS:
            return 1 <= page <= self.page_count
        return str(page) in self.pictures

    def cited(self, page: int, passage_id: int | None) -> "Passage | None":
        """The passage that a citation names, also if it has since been replaced or copied."""
        passages = self.passages.filter(page=page) if passage_id else []
        return next((p for p in passages if passage_id in (p.pk, *p.former_ids)), None)


class Material(Owned):
    """A file that the tutor teaches from, as one project has it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="materials")
    document = models.ForeignKey(Document, models.PROTECT, related_name="materials")
    title = models.CharField(_("title"), max_length=TITLE_LENGTH)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    problem = models.TextField(blank=True)  # why a model did not read its pages for this owner

    class Meta:
        constraints = [models.UniqueConstraint("project", "document", name="once_per_project")]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("materials:page", args=[self.pk, 1])

    @property
    def file(self) -> FieldFile:
        return self.document.file

    @property
    def reported(self) -> Document:
        """Unread until its upload's job has ended, whether or not somebody else had the file."""
        is_new = self.job and self.job.is_open and "pages" not in self.job.payload
        return Document(kind=self.document.kind) if is_new else self.document

    @property
    def lang(self) -> str:
        """The language of its text; empty if unknown."""
        return self.document.lang

    @property
    def passages(self) -> "models.QuerySet[Passage]":
        """Its present text. Each passage links to this material."""
        current = Passage.objects.filter(document=self.document_id, is_replaced=False)
        return current.annotate(material_id=models.Value(self.pk))  # type: ignore[no-redef]

    def text(self) -> str:
        """All of it, in reading order."""
        return "\n\n".join(self.passages.values_list("text", flat=True))


class Passage(models.Model):
    """What the tutor is given and may cite. Its text never changes, so a citation stays true."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="passages", db_index=False)
    page = models.PositiveIntegerField()
    heading = models.CharField(max_length=200, blank=True)
    text = models.TextField()
    # Its place among the characters of a PDF's page; both 0 for other text.
    start = models.PositiveIntegerField(default=0)
    end = models.PositiveIntegerField(default=0)
    by_model = models.BooleanField(default=False)  # copied out from a picture
    is_replaced = models.BooleanField(default=False)  # by a later reading; kept for citations
    former_ids = models.JSONField(default=list)  # in the documents that this one was copied from

    # The material through which it was reached. `Material.passages` sets the id; a search, both.
    material_id: int
    material: Material

    class Meta:
        ordering = ["document_id", "page", "id"]
        indexes = [models.Index(fields=["document", "page"], name="passages_of_a_page")]

    def __str__(self) -> str:
        return self.text[:60]

    def get_absolute_url(self) -> str:
        page = reverse("materials:page", args=[self.material_id, self.page])
        return f"{page}?passage={self.pk}#cited"

    def place(self, title: str = "") -> str:
        """Such as "Biology, p. 4"."""
        names = {"title": title or self.material.title, "page": self.page}
        if self.material.document.kind in SLIDE_KINDS:
            return gettext("%(title)s, slide %(page)d") % names
        return gettext("%(title)s, p. %(page)d") % names


class Term(models.Model):
    """One row of a document's search index: see `bm25.py`."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="terms", db_index=False)
    term = models.CharField(max_length=50)
    postings = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "term"], name="once_per_term")]

    def __str__(self) -> str:
        return self.term
