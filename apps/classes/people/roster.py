"""Bringing in a class from a list: a preview that changes nothing, then all of it or none."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.accounts.password_links import Card, issue_cards
from apps.accounts.roster import create_accounts, free_usernames
from apps.classes.assignments.lifecycle import lock
from apps.classes.models import SchoolClass
from apps.classes.people.members import enrol
from apps.classes.people.roster_file import Entry, check_length
from apps.core.errors import AppError
from apps.core.text import fold


@dataclass
class Row:
    line: int
    name: str
    username: str
    status: str = "new"  # or "existing": an account of the organization; or "member" of the class
    problem: str = ""
    user: User | None = None


def preview(school_class: SchoolClass, entries: Sequence[Entry]) -> list[Row]:
    """What confirming these entries would do. An entry with no username is offered one."""
    check_length(len(entries))
    members = list(school_class.organization.members.all())
    by_username = {user.username.casefold(): user for user in members}
    by_name = defaultdict(list)
    for user in members:
        by_name[fold(user.name)].append(user)
    in_class = set(school_class.memberships.values_list("user", flat=True))
    taken = {name.casefold() for name in User.objects.values_list("username", flat=True)}

    rows, names, usernames = [], dict[str, int](), dict[str, int]()
    for entry, free in zip(entries, free_usernames([e.name for e in entries]), strict=True):
        name = " ".join(entry.name.split())
        twins = [] if entry.username else by_name[fold(name)]
        twins = [user for user in twins if user.pk in in_class] or twins
        twin_of = None if entry.username else names.get(fold(name))
        offered = twins[0].username if len(twins) == 1 and not twin_of else free
        row = Row(entry.line, name, User.normalize_username(entry.username or offered))
        key = row.username.casefold()
        holder = by_username.get(key)
        if holder and holder.is_active and _may_be(holder, name):
            row.user, row.status = holder, "member" if holder.pk in in_class else "existing"
        if problem := _invalid(row):
            row.problem = problem
        elif twin_of:
            row.problem = _("Row %(line)s has the same name.") % {"line": twin_of}
        elif key in usernames:
            row.problem = _("Row %(line)s has the same username.") % {"line": usernames[key]}
        elif len(twins) > 1:
            row.problem = _("Several members have this name. Type the username of the right one.")
        elif key in taken and not row.user:
            row.problem = _("Somebody else has this username.")
        names.setdefault(fold(name), row.line)
        usernames.setdefault(key, row.line)
        rows.append(row)
    return rows


@transaction.atomic
def confirm(teacher: User, school_class: SchoolClass, entries: Sequence[Entry]) -> list[Card]:
    """Returns the sign-in cards of the new accounts. Confirming twice creates nobody twice."""
    lock(school_class.pk)
    rows = preview(school_class, entries)
    if faulty := next((row for row in rows if row.problem), None):
        detail = _("Nobody was added. Row %(line)s: %(problem)s")
        raise AppError("invalid_roster", detail % {"line": faulty.line, "problem": faulty.problem})
    people = [(row.username, row.name) for row in rows if not row.user]
    created = create_accounts(school_class.organization, people)
    existing = [row.user for row in rows if row.user and row.status == "existing"]
    enrol(school_class, [*created, *existing], unasked=existing)
    return issue_cards(created, teacher)


def _may_be(user: User, name: str) -> bool:
    return not user.display_name or fold(name) in (fold(user.name), fold(user.username))


def _invalid(row: Row) -> str:
    has_controls = any(unicodedata.category(sign) == "Cc" for sign in row.name)
    if has_controls or "@" in row.name or not any(map(str.isalpha, row.name)):
        return _("This row has no name.")
    try:
        User(username=row.username, display_name=row.name).clean_fields(exclude=["password"])
    except ValidationError as error:
        return error.messages[0]
    return ""
