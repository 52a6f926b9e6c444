"""What staff do to a prompt. Each change leaves an entry in its history."""

import re

from django.db import transaction
from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.core.errors import AppError, Conflict
from apps.prompts.models import Prompt

MAX_LENGTH = 20_000
# Wider than what `fill` replaces, so that `{{ topic }}` is refused and not sent as it stands.
MEANT_AS_PLACEHOLDER = re.compile(r"(\{\{ *[\w.-]+ *\}\})")


def placeholders(text: str) -> list[str]:
    """Each one once, with its braces, in order of appearance."""
    return list(dict.fromkeys(MEANT_AS_PLACEHOLDER.findall(text)))


def problems(text: str, shipped: str) -> list[str]:
    """Why `text` cannot stand in for `shipped`. Empty if it can."""
    if not text:
        return [_("The text is empty. Write one, or reset the prompt to the shipped text.")]
    if len(text) > MAX_LENGTH:
        return [_("The text is over %(limit)d characters. Shorten it.") % {"limit": MAX_LENGTH}]
    if "\0" in text:
        return [_("The text contains a null character. Remove it.")]
    needed, used = placeholders(shipped), placeholders(text)
    found = []
    if dropped := ", ".join(name for name in needed if name not in used):
        found.append(_("The text must contain %(names)s. Add it.") % {"names": dropped})
    if invented := ", ".join(name for name in used if name not in needed):
        found.append(
            _("Nothing fills in %(names)s in this prompt. Remove it or check its spelling.")
            % {"names": invented}
        )
    return found


def revision(prompt: Prompt) -> int:
    """Changes with every edit, so that a form can tell that it is out of date."""
    return prompt.edits.values_list("pk", flat=True).first() or 0


@transaction.atomic
def put_in_force(key: str, text: str, author: User, seen: int | None = None) -> Prompt:
    """Use `text` from the next call on. The shipped text itself removes the override.

    `seen` is the revision that the author started from.
    """
    prompt = Prompt.objects.select_for_update().get(pk=key)
    if text != prompt.shipped and (found := problems(text, prompt.shipped)):
        raise AppError("invalid_prompt", " ".join(found))
    if seen not in (None, revision(prompt)) and text != prompt.text:
        raise Conflict(
            "edited_meanwhile",
            _(
                "This prompt was changed after you opened it. Read the newest entry in its "
                "history, then save again to replace it."
            ),
        )
    override = "" if text == prompt.shipped else text
    if override != prompt.override:
        prompt.edits.create(author=author, text=text, is_reset=not override)
    prompt.override, prompt.based_on = override, prompt.shipped if override else ""
    prompt.save(update_fields=["override", "based_on"])
    return prompt
