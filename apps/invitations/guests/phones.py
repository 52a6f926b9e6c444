import re

from apps.invitations.models import Event

_HOME = "MX"


def region_of(event: Event) -> str:
    """The country of numbers that have no prefix: that of the event's time zone."""
    import phonenumbers
    from babel.core import get_global

    region = get_global("zone_territories").get(event.timezone)
    return region if region in phonenumbers.SUPPORTED_REGIONS else _HOME


def international(written: str, region: str = _HOME) -> str | None:
    """The number as +525512345678, or None if it is not one valid number."""
    import phonenumbers

    written = re.sub(r"(?<=\d{7})[.,]0+$", "", written)  # a spreadsheet took it for a quantity
    if lost_digits(written):
        return None
    # Mexico dropped its mobile and long-distance prefixes in 2019, but people still type them.
    digits = re.sub(r"[^\d+]", "", written)
    prefix = r"(?:\+|00)521" if region != _HOME else r"(?:\+|00)?521|04[45]|01"
    if old := re.fullmatch(rf"(?:{prefix})(\d{{10}})", digits):
        written = f"+52{old[1]}"
    try:
        number = phonenumbers.parse(written, region)
    except phonenumbers.NumberParseException:
        return None
    if not phonenumbers.is_valid_number(number):
        return None
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)


def lost_digits(written: str) -> bool:
    return bool(re.fullmatch(r"\+?\d[\d.,]*e\+?\d+", written, re.IGNORECASE))
