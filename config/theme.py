"""The look of the staff admin: the site's terracotta and warm greys."""

from django.templatetags.static import static
from django.urls import reverse_lazy
from django.utils.functional import lazy
from django.utils.translation import gettext_lazy as _

_WEIGHTS = ("50", "100", "200", "300", "400", "500", "600", "700", "800", "900", "950")
_GREYS = "#fbf8f2 #f4eee3 #e7ddcd #d3c7b6 #b7aa9b #6f6358 #5b5047 #463d35 #2f2924 #201b18 #171311"
_CLAYS = "#fdf4ee #f7e4d8 #f3ccb6 #f0b092 #ec9670 #e0825a #a94522 #8f391c #752f19 #5a2717 #40281d"
_static = lazy(static, str)

UNFOLD = {
    "SITE_TITLE": "Peldaño",
    "SITE_HEADER": "Peldaño",
    "SITE_SUBHEADER": _("Staff admin"),
    "SITE_ICON": _static("logo.svg"),
    "SITE_FAVICONS": [{"rel": "icon", "href": _static("logo.svg")}],
    "SHOW_VIEW_ON_SITE": False,
    "BORDER_RADIUS": "8px",
    "COLORS": {
        "base": dict(zip(_WEIGHTS, _GREYS.split(), strict=True)),
        "primary": dict(zip(_WEIGHTS, _CLAYS.split(), strict=True)),
    },
    "STYLES": [_static("charts.css"), _static("console/staff.css")],
    "DASHBOARD_CALLBACK": "apps.console.staff.dashboard.dashboard",
    "SIDEBAR": {"navigation": "apps.console.staff.sidebar.sidebar"},
    "ACCOUNT": {"navigation": [{"title": _("Settings"), "link": reverse_lazy("accounts:profile")}]},
}
