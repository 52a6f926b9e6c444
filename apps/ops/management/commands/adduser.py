from typing import Any

from django.db import transaction

from apps.accounts.joining import add_user
from apps.accounts.password_links import password_link
from apps.core import commands
from apps.quotas.limits import put_on_plan


class Command(commands.Command):
    help = "Create a user, and print the link with which they set their password."

    def add_arguments(self, parser: Any) -> None:
        parser.add_argument("name")
        parser.add_argument("--org", help="made if it is new; by default, one of their own")
        parser.add_argument("--plan", help="put the organization on this plan")
        parser.add_argument("--staff", action="store_true", help="let them use the admin")

    def handle(self, name: str, org: str | None, plan: str | None, staff: bool, **_: Any) -> None:
        with transaction.atomic():
            user = add_user(name, org, staff)
            if plan and user.organization:
                put_on_plan(user.organization, plan)
        whole = f", whose plan is now {plan}" if plan else ""
        created = f"Created {user} in “{user.organization}”{whole}."
        self.stdout.write(f"{created} They set a password here:")
        self.stdout.write(password_link(user))
