from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from apps.core.choices import Language


class MatrixQuery(serializers.Serializer):
    lang = serializers.ChoiceField(
        Language.choices,
        required=False,
        allow_blank=True,
        help_text="Every language if left out.",
        error_messages={"invalid_choice": _("Unknown language. Use one of en, es, de.")},
    )
