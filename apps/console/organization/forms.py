from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from apps.console.organization import caps, invites


class InviteForm(forms.Form):
    uses = forms.IntegerField(
        label=_("How many people may join with it?"),
        help_text=_("One person, or a whole class. A link lasts 14 days."),
        min_value=1,
        max_value=invites.MAX_USES,
        initial=1,
    )


class CapsForm(forms.Form):
    member_turns = forms.IntegerField(
        label=_("Tutor turns a day"), min_value=0, max_value=caps.MAX_PER_DAY, required=False
    )
    member_generations = forms.IntegerField(
        label=_("Generations a day"), min_value=0, max_value=caps.MAX_PER_DAY, required=False
    )

    def __init__(self, current: caps.Overview, data: Any = None) -> None:
        super().__init__(data, initial=current.owners_caps)
        for name, most in current.staff_caps.items():
            if most is not None:
                text = _("The site's staff have set a cap of %(most)s. You can set a lower one.")
                self.fields[name].help_text = text % {"most": most}
