"""Bringing an export into an account.

Anyone can write such a file, so it is history only: its sessions arrive ended, and with none of
the verdicts and mistakes from which mastery and reviews are made.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.core.errors import TooLarge
from apps.projects.models import Project
from apps.sessions.models import Message, Rating, Session
from apps.standalone import archive
from apps.standalone.models import ProjectOrigin, SessionOrigin

MOST_PROJECTS, MOST_SESSIONS, MOST_MESSAGES = 500, 2000, 50_000
_BATCH = 500
_STATE = {"method", "lang", "cycle_step", "cycle_count", "subtopic", "difficulty"}
_STATE |= {"summaries", "proposal"}


@dataclass
class Imported:
    projects: int = 0
    sessions: int = 0  # new ones, and those that have gone on since an earlier import
    messages: int = 0
    already_there: int = 0


@dataclass
class _Copy:
    """What the account holds of one session."""

    pk: int | None = None
    said: list[tuple[str, str]] = field(default_factory=list)
    rated: bool = False

    def agrees_with(self, session: archive.Session) -> bool:
        pairs = zip(self.said, session.messages, strict=False)
        return all(said == (message.role, message.content) for said, message in pairs)

    def holds_all_of(self, session: archive.Session) -> bool:
        return len(self.said) >= len(session.messages) and (self.rated or not session.rating)


def import_archive(user: User, content: bytes) -> Imported:
    """All of the file or none of it."""
    projects = archive.read_archive(content).projects
    _check_size(projects)
    imported = Imported()
    with transaction.atomic():
        User.objects.select_for_update().get(pk=user.pk)  # two imports at once would both add
        origins = ProjectOrigin.objects.filter(project__owner=user)
        known = dict(origins.values_list("uid", "project"))
        for project in projects:
            if project.uid not in known:
                known[project.uid] = _add_project(user, project)
                imported.projects += 1
            _merge_sessions(user, known[project.uid], project.sessions, imported)
    return imported


def _check_size(projects: list[archive.Project]) -> None:
    sessions = [session for project in projects for session in project.sessions]
    messages = sum(len(session.messages) for session in sessions)
    if len(projects) > MOST_PROJECTS or len(sessions) > MOST_SESSIONS or messages > MOST_MESSAGES:
        detail = _(
            "An import takes at most %(projects)s projects, %(sessions)s sessions and "
            "%(messages)s messages. Nothing was imported."
        )
        most = {"projects": MOST_PROJECTS, "sessions": MOST_SESSIONS, "messages": MOST_MESSAGES}
        raise TooLarge("too_large", detail % most)


def _add_project(user: User, project: archive.Project) -> int:
    fields = project.model_dump(mode="json", exclude={"uid", "sessions", "created_at"})
    row = Project.objects.create(owner=user, **fields)
    Project.objects.filter(pk=row.pk).update(created_at=project.created_at)
    ProjectOrigin.objects.create(project=row, uid=project.uid)
    return row.pk


def _merge_sessions(
    user: User, project_id: int, sessions: list[archive.Session], imported: Imported
) -> None:
    copies = _copies_in(project_id)
    for session in sessions:
        agreeing = [copy for copy in copies[session.uid] if copy.agrees_with(session)]
        if any(copy.holds_all_of(session) for copy in agreeing):
            imported.already_there += 1
            continue
        copy = next((c for c in agreeing if len(c.said) <= len(session.messages)), None)
        if copy is None:
            copies[session.uid].append(copy := _Copy())
        imported.sessions += 1
        imported.messages += len(session.messages) - len(copy.said)
        _bring_up_to_date(user, project_id, copy, session)


def _copies_in(project_id: int) -> dict[str, list[_Copy]]:
    there = {"session__project": project_id, "session__imported": True}
    by_uid, by_pk = defaultdict(list), {}
    for uid, pk in SessionOrigin.objects.filter(**there).values_list("uid", "session"):
        by_pk[pk] = _Copy(pk)
        by_uid[uid].append(by_pk[pk])
    messages = Message.objects.filter(**there).order_by("pk")
    for pk, role, content in messages.values_list("session", "role", "content"):
        by_pk[pk].said.append((role, content))
    for pk in Rating.objects.filter(**there).values_list("session", flat=True):
        by_pk[pk].rated = True
    return by_uid


def _bring_up_to_date(user: User, project_id: int, copy: _Copy, session: archive.Session) -> None:
    state = session.model_dump(mode="json", include=_STATE)
    if copy.pk is None:
        copy.pk = Session.objects.create(owner=user, project_id=project_id, imported=True).pk
        SessionOrigin.objects.create(session_id=copy.pk, uid=session.uid)
    updated_at = min(session.updated_at, timezone.now())
    Session.objects.filter(pk=copy.pk).update(
        **state,
        created_at=session.created_at,
        updated_at=updated_at,
        ended_at=session.ended_at or updated_at,
    )
    news = session.messages[len(copy.said) :]
    rows = (
        Message(session_id=copy.pk, **message.model_dump(exclude={"evaluation", "transition"}))
        for message in news
    )
    Message.objects.bulk_create(rows, _BATCH)
    copy.said += [(message.role, message.content) for message in news]
    if session.rating and not copy.rated:
        Rating.objects.create(session_id=copy.pk, **session.rating.model_dump())
        copy.rated = True
