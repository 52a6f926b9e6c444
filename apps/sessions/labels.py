"""The steps and methods as they are explained to a learner."""

from django.utils.translation import gettext_lazy as _

from apps.core.choices import Method, Step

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
