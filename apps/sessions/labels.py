"""The steps and methods as they are explained to a learner."""

from django.conf import settings
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from apps.core.choices import Method, Step
from apps.sessions.verdict import Wish

STEPS = {
    Step.INPUT: _("Meet the idea."),
    Step.ATTEMPT: _("Try it yourself. Mistakes are part of it."),
    Step.ERROR: _("Find where it can go wrong."),
    Step.FEEDBACK: _("Put it right, and say why."),
    Step.ADAPT: _("Use it when something changes."),
    Step.REPEAT: _("Do a new one without help."),
    Step.INTEGRATE: _("Join it to what you already know."),
}
METHODS = {
    Method.DEDUCTIVE: _("The rule first, then its use."),
    Method.INDUCTIVE: _("Examples first; you find the rule."),
    Method.ERROR_BASED: _("You find mistakes and explain them."),
    Method.DIALOGIC: _("Questions, at low pressure."),
    Method.CONTEXTUAL: _("A real situation from your goal."),
    Method.AI_ADAPTIVE: _("Whichever your last answers call for."),
}
BUTTONS = {
    Wish.HINT: _("Give me a hint, please."),
    Wish.SHOW: _("Show me how it is done."),
    Wish.SKIP: _("I know this already."),
}
CANNOT_SEE = _("This model cannot see pictures. Type it instead, or connect a model that can.")
_PITFALLS = pgettext_lazy("step", "Pitfalls")
_HELP = _(
    "You do not have to carry this alone. Please talk to an adult you trust today. If you are in "
    "danger now, call your local emergency number. At https://findahelpline.com you can find "
    "someone to talk to, free and in confidence."
)


def help_text() -> str:
    """For a learner who seems to be in danger."""
    return settings.HELP_TEXT or str(_HELP)


def step_name(step: int) -> str:
    """Somebody who made no error reaches step 3 too, so the pages do not call it that."""
    return str(_PITFALLS if step == Step.ERROR else Step(step).label)
