"""What private mode's scripts say, in the active language. The rest is in its templates."""

from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from apps.core.choices import Method, Step
from apps.providers.errors import PLAIN_WORDS, TITLES
from apps.sessions import labels
from apps.standalone.archive import refusals


def words() -> dict[str, Any]:
    return {
        "methods": {method.value: str(method.label) for method in Method},
        "steps": {step.value: labels.step_name(step) for step in Step},
        "step_hints": {step.value: str(hint) for step, hint in labels.STEPS.items()},
        "providers": {name: str(title) for name, title in TITLES.items()},
        "refusals": {code: str(text) for code, text in PLAIN_WORDS.items()}
        | refusals()
        | _own_refusals(),
        "outcomes": {
            "right": pgettext("answer", "Right."),
            "aided": _("Right, with help."),
            "partly": _("Partly right."),
            "wrong": _("Not yet."),
            "unsure": _("Not sure yet."),
            "unchecked": _("Not checked."),
        },
        "cycle": _("Cycle %(number)s"),
        "say_how": _("Say how you got there, so that it can be checked."),
        "back_to": _("Back to step %(step)s: %(name)s"),
        "to_the_error": _("Next we look at where it went wrong."),
        "cannot_see": str(labels.CANNOT_SEE),
        "step": _("Step %(step)s of 7: %(name)s"),
        "try_method": _("Try “%(method)s”"),
        "thinking": _("Thinking…"),
        "checking": _("Checking your answer…"),
        "elsewhere": _("The tutor is answering in another tab…"),
        "unreadable": _("The check of your answer could not be read, so you move on unchecked."),
        "unchecked": _("Your answer could not be checked this time, so you stay on this step."),
        "wishes": {wish.value: str(text) for wish, text in labels.BUTTONS.items()},
        "key_goes_to": _("The key goes to %(host)s and nowhere else."),
        "key_kept": _("Leave empty to keep your key"),
        "saved": _("Saved."),
        "imported": _("Sessions imported: %(sessions)s. Already there: %(already_there)s."),
        "forgotten": _("Everything is forgotten: your projects, your messages and your key."),
    }


def _own_refusals() -> dict[str, str]:
    return {
        "no_provider": _("The tutor needs a model to think with."),
        "invalid_answer": _("The model sent an empty answer. Try again."),
        "interrupted": _("The page was closed before the tutor had finished. Try again."),
        "turn_in_progress": _("The tutor is still answering. Wait, or stop the reply."),
        "session_ended": _("This session has ended. Start a new one to go on."),
        "not_found": _("This is not stored in this browser. It may have been deleted."),
        "long_message": _("This is too long: a message holds at most %(count)s characters."),
        "topic_needed": _("Write a topic first."),
        "not_allowed": _(
            "If it is running, it must also allow requests from %(origin)s (CORS). "
            "For Ollama, add that to OLLAMA_ORIGINS."
        ),
        "bad_address": _(
            "Write an address that starts with https://, or with http://localhost for a server "
            "on this computer."
        ),
        "key_needed": _("Paste your key. A key is only ever used at the address it was saved for."),
        "odd_key": _("This does not look like a key: it has spaces or unusual characters."),
        "foreign_key": _("This looks like a key for %(provider)s. Choose that provider."),
        "storage": _(
            "This browser could not store that. Allow it to keep data for this site, "
            "or free some space."
        ),
        "unexpected": _("Something went wrong. Reload the page and try again."),
    }
