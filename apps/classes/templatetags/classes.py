"""What the templates of lower apps include from classes."""

from typing import Any

from django import forms, template
from django.conf import settings
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from apps.accounts.mail.sending import can_mail
from apps.accounts.models import User
from apps.classes import access
from apps.classes.assignments.due import Task, tasks_of
from apps.classes.concerns.contacts import contacts_of
from apps.classes.models import Alert, Assignment, Membership, Work
from apps.classes.people.members import attended_by
from apps.projects.models import Project
from apps.sessions.access import is_personal
from apps.sessions.models import Session

register = template.Library()


@register.simple_tag(takes_context=True)
def class_roles(context: template.RequestContext) -> access.Roles:
    """Read once for a request, however many parts of its page ask."""
    request: Any = context.request
    if not hasattr(request, "class_roles"):
        request.class_roles = access.roles_of(request.user)
    return request.class_roles


@register.simple_tag(takes_context=True)
def assigned_work(context: template.RequestContext, project: Project | None) -> Work | None:
    """The user's open work in this project, also read once for a request."""
    if not project or not class_roles(context).is_pupil:
        return None
    request: Any = context.request
    known = vars(request).setdefault("assigned_work", {})
    if project.pk not in known:
        works = access.works_of(request.user).select_related("assignment__school_class", "note_by")
        known[project.pk] = works.filter(project=project).first()
    return known[project.pk]


@register.simple_tag(takes_context=True)
def assigned_subtopic_ids(context: template.RequestContext, project: Project) -> set[int]:
    work = assigned_work(context, project)
    return set(work.subtopics.values()) if work else set()


@register.simple_tag(takes_context=True)
def is_assigned_lesson(context: template.RequestContext, session: Session) -> bool:
    return bool(assigned_work(context, session.project)) and not is_personal(session)


@register.simple_tag
def assigned_exercise_ids(project: Project) -> set[int]:
    return access.assigned_exercise_ids(project)


@register.simple_tag
def assignments_from(user: User, project: Project) -> list[Assignment]:
    return list(access.assignments_taught_by(user).filter(source=project))


@register.simple_tag
def latest_assignments(user: User) -> list[Assignment]:
    return list(access.assignments_taught_by(user).order_by("-pk")[:3])


@register.simple_tag
def open_tasks(user: User) -> list[Task]:
    return [task for task in tasks_of(user) if not task.is_done or task.work.note]


@register.simple_tag
def attended_classes(user: User) -> list[tuple[Membership, list[str]]]:
    return attended_by(user)


@register.simple_tag
def safeguarding_contacts(user: User) -> list[User]:
    return contacts_of(user.organization_id)


@register.simple_tag
def new_concerns(user: User) -> int:
    return Alert.objects.filter(contact__user=user, seen=False).count()


@register.simple_tag
def site_address() -> str:
    return settings.BASE_URL


@register.filter
def with_teachers_note(form: forms.BaseForm) -> forms.BaseForm:
    """Read-only and not disabled, so that it is sent back with the form."""
    form.fields["tutor_note"].widget.attrs["readonly"] = True
    form["tutor_note"].help_text = _("In assigned work, the note to the tutor is the teacher's.")
    return form


@register.filter
def names(users: list[User]) -> str:
    return ", ".join(user.name for user in users)


@register.filter
def usernames(users: list[User]) -> str:
    return ", ".join(user.username for user in users)


@register.filter
def without_email(users: list[User]) -> list[User]:
    return [user for user in users if not can_mail(user)]


@register.filter
def initials(user: User) -> str:
    return "".join(word[0] for word in user.name.split()[:2]).upper()


@register.filter
def qr_code(link: str) -> SafeString:
    import segno

    code = segno.make_qr(link, error="m")
    return mark_safe(code.svg_inline(light="#fff", omitsize=True, svgclass="qr"))
