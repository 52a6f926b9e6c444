"""Bringing an export into an account.

Anyone can write such a file, so it is history only: its sessions arrive ended, and with none of
the verdicts and mistakes from which mastery and reviews are made.
"""

from base64 import b64decode
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any, NamedTuple

from django.db import connection, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.core.errors import AppError, TooLarge
from apps.projects.models import Project, Subtopic
from apps.projects.syllabus import subtopics_named
from apps.sessions import pictures
from apps.sessions.models import Message, Rating, Session
from apps.standalone import archive
from apps.standalone.models import ProjectOrigin, SessionOrigin

MAX_PROJECTS, MAX_SESSIONS, MAX_MESSAGES = 500, 2000, 50_000
MAX_PICTURES = 300
_STATE = {"method", "lang", "cycle_step", "cycle_count", "difficulty", "summaries", "proposal"}
_STATE |= {"free_cycles", "unchecked_steps"}
# Built by the ORM, the statements for 50,000 messages would hold SQLite's one lock for seconds.
_ADD_MESSAGE = f"""INSERT INTO {Message._meta.db_table}
    (session_id, role, content, finish, cycle, step, created_at, picture)
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s)"""


@dataclass
class Imported:
    projects: int = 0
    sessions: int = 0  # new ones, and those that have gone on since an earlier import
    messages: int = 0
    already_there: int = 0


class _Arrival(NamedTuple):
    """A session of the file, as the rows that it may become."""

    project_uid: str
    uid: str
    subtopic: str
    state: dict[str, Any]
    said: list[tuple[str, str]]
    messages: list[tuple[Any, ...]]
    rating: dict[str, Any] | None


@dataclass(eq=False)
class _Copy:
    """What the account holds of one session."""

    pk: int = 0
    said: list[tuple[str, str]] = field(default_factory=list)
    rated: bool = False

    def agrees_with(self, session: _Arrival) -> bool:
        return self.said[: len(session.said)] == session.said[: len(self.said)]

    def holds_all_of(self, session: _Arrival) -> bool:
        return len(self.said) >= len(session.said) and (self.rated or not session.rating)


class _Change(NamedTuple):
    copy: _Copy
    session: _Arrival
    messages: list[tuple[Any, ...]]
    rating: dict[str, Any] | None


def import_archive(user: User, content: bytes) -> Imported:
    """All of the file or none of it. Turns wait for the transaction, so it is prepared first."""
    projects = archive.read_archive(content).projects
    _check_size(projects)
    with ExitStack() as files:  # on leaving, a picture that no message has taken is deleted
        arrivals = [_arrival(one, session, files) for one in projects for session in one.sessions]
        return _store(user, projects, arrivals)


def _store(user: User, projects: list[archive.Project], arrivals: list[_Arrival]) -> Imported:
    with transaction.atomic():
        User.objects.select_for_update().get(pk=user.pk)  # two imports at once would both add
        origins = ProjectOrigin.objects.filter(
            project__owner=user, uid__in=[project.uid for project in projects]
        )
        known = dict(origins.values_list("uid", "project"))
        added = _add_projects(user, [project for project in projects if project.uid not in known])
        project_ids = known | added
        changes = _changes(arrivals, project_ids)
        _add_sessions(user, project_ids, changes)
        _bring_up_to_date(changes, _subtopics(project_ids, changes))
    messages = sum(len(change.messages) for change in changes)
    return Imported(len(added), len(changes), messages, len(arrivals) - len(changes))


def _check_size(projects: list[archive.Project]) -> None:
    sessions = [session for project in projects for session in project.sessions]
    messages = sum(len(session.messages) for session in sessions)
    if len(projects) > MAX_PROJECTS or len(sessions) > MAX_SESSIONS or messages > MAX_MESSAGES:
        detail = _(
            "An import takes at most %(projects)s projects, %(sessions)s sessions and "
            "%(messages)s messages. Nothing was imported."
        )
        most = {"projects": MAX_PROJECTS, "sessions": MAX_SESSIONS, "messages": MAX_MESSAGES}
        raise TooLarge("too_large", detail % most)
    if sum(bool(one.picture) for session in sessions for one in session.messages) > MAX_PICTURES:
        detail = _("An import takes at most %(count)s pictures. Nothing was imported.")
        raise TooLarge("too_large", detail % {"count": MAX_PICTURES})


def _arrival(project: archive.Project, session: archive.Session, files: ExitStack) -> _Arrival:
    updated_at = min(session.updated_at, timezone.now())
    state = session.model_dump(mode="json", include=_STATE)
    state |= {"created_at": session.created_at, "updated_at": updated_at}
    state["ended_at"] = session.ended_at or updated_at
    is_complete = len(session.summaries) >= session.cycle_count
    state["offer_end"] = is_complete if session.offer_end is None else session.offer_end
    stored = connection.ops.adapt_datetimefield_value
    messages = [
        (one.role, one.content, one.finish, one.cycle, one.step, stored(one.created_at), picture)
        for one, picture in zip(session.messages, _pictures(session, files), strict=True)
    ]
    rating = session.rating.model_dump() if session.rating else None
    said: list[tuple[str, str]] = [(one.role, one.content) for one in session.messages]
    return _Arrival(project.uid, session.uid, session.subtopic, state, said, messages, rating)


def _pictures(session: archive.Session, files: ExitStack) -> Iterator[str]:
    """For each message, the name of its picture in the storage."""
    for message in session.messages:
        try:
            data = message.picture and b64decode(message.picture.partition(",")[2])
            yield files.enter_context(pictures.stored(BytesIO(data))) if data else ""
        except (AppError, ValueError):
            raise archive.refusal("damaged", place="picture") from None


def _add_projects(user: User, projects: list[archive.Project]) -> dict[str, int]:
    new = {project.uid: project for project in projects}
    rows = Project.objects.bulk_create(
        Project(owner=user, **one.model_dump(mode="json", exclude={"uid", "sessions"}))
        for one in new.values()
    )
    ids = {uid: row.pk for uid, row in zip(new, rows, strict=True)}
    for uid, pk in ids.items():  # an insert always stores the present time
        Project.objects.filter(pk=pk).update(created_at=new[uid].created_at)
    ProjectOrigin.objects.bulk_create(ProjectOrigin(project_id=ids[uid], uid=uid) for uid in ids)
    return ids


def _copies_in(project_ids: list[int]) -> dict[tuple[int, str], list[_Copy]]:
    """By project and `uid`."""
    there = {"session__project__in": project_ids, "session__imported": True}
    by_uid, by_pk = defaultdict(list), {}
    origins = SessionOrigin.objects.filter(**there).order_by("pk")
    for project_id, uid, pk in origins.values_list("session__project", "uid", "session"):
        by_pk[pk] = _Copy(pk)
        by_uid[project_id, uid].append(by_pk[pk])
    messages = Message.objects.filter(**there).order_by("session", "pk")
    for pk, role, content in messages.values_list("session", "role", "content"):
        by_pk[pk].said.append((role, content))
    for pk in Rating.objects.filter(**there).values_list("session", flat=True):
        by_pk[pk].rated = True
    return by_uid


def _changes(arrivals: list[_Arrival], project_ids: dict[str, int]) -> list[_Change]:
    changes, copies = [], _copies_in(list(project_ids.values()))
    for session in arrivals:
        versions = copies[project_ids[session.project_uid], session.uid]
        agreeing = [copy for copy in versions if copy.agrees_with(session)]
        if any(copy.holds_all_of(session) for copy in agreeing):
            continue
        copy = next((c for c in agreeing if len(c.said) <= len(session.said)), None)
        if copy is None:
            versions.append(copy := _Copy())
        rating = None if copy.rated else session.rating
        changes.append(_Change(copy, session, session.messages[len(copy.said) :], rating))
        copy.said, copy.rated = session.said, copy.rated or bool(rating)
    return changes


def _add_sessions(user: User, project_ids: dict[str, int], changes: list[_Change]) -> None:
    new = {change.copy: change.session for change in changes if not change.copy.pk}
    rows = Session.objects.bulk_create(
        Session(owner_id=user.pk, project_id=project_ids[session.project_uid], imported=True)
        for session in new.values()
    )
    for copy, row in zip(new, rows, strict=True):
        copy.pk = row.pk
    SessionOrigin.objects.bulk_create(
        SessionOrigin(session_id=copy.pk, uid=session.uid) for copy, session in new.items()
    )


def _subtopics(project_ids: dict[str, int], changes: list[_Change]) -> dict[_Copy, Subtopic]:
    by_project = defaultdict(list)
    for change in changes:
        if change.session.subtopic.strip():
            by_project[project_ids[change.session.project_uid]].append(change)
    found: dict[_Copy, Subtopic] = {}
    for pk, group in by_project.items():
        rows = subtopics_named(Project(pk=pk), [change.session.subtopic for change in group])
        found |= {change.copy: rows[change.session.subtopic] for change in group}
    return found


def _bring_up_to_date(changes: list[_Change], subtopics: dict[_Copy, Subtopic]) -> None:
    for change in changes:
        row = Session.objects.filter(pk=change.copy.pk)
        row.update(subtopic=subtopics.get(change.copy), **change.session.state)
    with connection.cursor() as cursor:
        rows = [(change.copy.pk, *row) for change in changes for row in change.messages]
        cursor.executemany(_ADD_MESSAGE, rows)
    Rating.objects.bulk_create(
        Rating(session_id=change.copy.pk, **change.rating) for change in changes if change.rating
    )
