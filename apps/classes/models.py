import secrets
from datetime import date

from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from apps.accounts.models import Invite, Organization, User
from apps.projects.models import TITLE_LENGTH, Attempt, Project

MAX_NOTE_LENGTH = 1000


class Role(models.TextChoices):
    PUPIL = "pupil", _("Pupil")
    TEACHER = "teacher", _("Teacher")


class SchoolClass(models.Model):
    organization = models.ForeignKey(Organization, models.CASCADE, related_name="classes")
    name = models.CharField(_("name"), max_length=150)
    invite = models.OneToOneField(Invite, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("classes:class", args=[self.pk])


class Membership(models.Model):
    school_class = models.ForeignKey(SchoolClass, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=7, choices=Role)
    # False while somebody else has added an account that was in use, and its holder has not
    # agreed. Otherwise a teacher could add anyone, set their password and read their own work.
    accepted = models.BooleanField(default=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("school_class", "user", name="once_per_class")]

    def __str__(self) -> str:
        return f"Membership {self.pk}"


class Assignment(models.Model):
    school_class = models.ForeignKey(SchoolClass, models.CASCADE, related_name="assignments")
    source = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="+")
    title = models.CharField(max_length=TITLE_LENGTH)
    content = models.JSONField(default=dict)  # `copies.Content`, as last given to the pupils
    due_on = models.DateField(null=True)
    withdrawn_at = models.DateTimeField(null=True)
    analysed_to = models.BigIntegerField(null=True)  # the newest attempt that was grouped
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("school_class", "source", name="assigned_once")]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("classes:board", args=[self.pk])

    @property
    def days_left(self) -> int | None:
        return (self.due_on - timezone.localdate()).days if self.due_on else None


def check_due_date(day: date) -> None:
    if abs(day.year - timezone.localdate().year) > 5:
        raise ValidationError(_("Choose a date within five years of today."))


class Work(models.Model):
    """One pupil's copy of an assignment. Once it has ended, the project is theirs alone."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="works")
    pupil = models.ForeignKey(User, models.CASCADE, related_name="+")
    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    # The teacher's id, as a string, to the id of the pupil's copy. Not foreign keys, which would
    # keep a subtopic that has no work on it from being deleted.
    subtopics = models.JSONField(default=dict)
    exercises = models.JSONField(default=dict)
    materials = models.JSONField(default=list)  # the digests of those that it was last given
    note = models.TextField(blank=True)
    note_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    ended_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("assignment", "pupil", name="one_copy_each")]

    def __str__(self) -> str:
        return f"Work {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("classes:work", args=[self.assignment_id, self.pupil_id])


class Misconception(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="misconceptions")
    title = models.CharField(max_length=TITLE_LENGTH)
    explanation = models.TextField(blank=True)
    exercises = models.JSONField(default=list)  # texts, for practice

    def __str__(self) -> str:
        return self.title


class Quote(models.Model):
    """A pupil's own words that show a misconception."""

    misconception = models.ForeignKey(Misconception, models.CASCADE, related_name="quotes")
    work = models.ForeignKey(Work, models.CASCADE, related_name="+")
    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="+")
    text = models.TextField()

    def __str__(self) -> str:
        return f"Quote {self.pk}"


class Practice(models.Model):
    """Exercises on a misconception, given to one pupil."""

    work = models.ForeignKey(Work, models.CASCADE, related_name="practices")
    misconception = models.ForeignKey(Misconception, models.SET_NULL, null=True, related_name="+")
    exercise_ids = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint("work", "misconception", name="practice_once")]

    def __str__(self) -> str:
        return f"Practice {self.pk}"


class SafeguardingContact(models.Model):
    organization = models.ForeignKey(Organization, models.CASCADE, related_name="+")
    user = models.OneToOneField(User, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"Safeguarding contact {self.pk}"


class Concern(models.Model):
    """A copy of the one message, so that deleting the lesson does not take it back."""

    class Kind(models.TextChoices):
        SELF_HARM = "self_harm", pgettext_lazy("concern", "Self-harm")
        ABUSE = "abuse", pgettext_lazy("concern", "Abuse")
        BULLYING = "bullying", pgettext_lazy("concern", "Bullying")

    author = models.ForeignKey(User, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=20, choices=Kind)
    message_id = models.BigIntegerField(unique=True)
    message = models.TextField(blank=True)
    created_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Concern {self.pk}"


class Alert(models.Model):
    """A concern, for one of those who were contacts when it was written."""

    concern = models.ForeignKey(Concern, models.CASCADE, related_name="alerts")
    contact = models.ForeignKey(SafeguardingContact, models.CASCADE, related_name="alerts")
    seen = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Alert {self.pk}"


def new_code() -> str:
    return secrets.token_urlsafe(24)


class Reminder(models.Model):
    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    by_email = models.BooleanField(default=False)
    hour = models.PositiveSmallIntegerField(default=16)  # in the user's time zone
    code = models.CharField(max_length=32, unique=True, default=new_code)  # it unsubscribes
    checked_on = models.DateField(null=True)

    def __str__(self) -> str:
        return f"Reminder {self.pk}"
