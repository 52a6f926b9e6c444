"""Whether the links that this site hands out can be opened by anyone else."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings


def only_on_this_computer() -> bool:
    return is_loopback(urlsplit(settings.BASE_URL).hostname or "")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
