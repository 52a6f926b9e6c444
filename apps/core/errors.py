"""The one kind of error that a use case raises for its user to read."""

from django.utils.translation import gettext as _


class AppError(Exception):
    """Becomes `{"code", "detail"}` in the API, a message in a page, one line in a command.

    `detail` names the cause and the next step, in the user's language.
    """

    status = 400

    def __init__(self, code: str, detail: str, *, status: int | None = None) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = str(detail)
        self.status = status or self.status


class Forbidden(AppError):
    status = 403


class Conflict(AppError):
    status = 409


class TooLarge(AppError):
    status = 413


class RateLimited(AppError):
    status = 429

    def __init__(self) -> None:
        super().__init__("rate_limited", _("Too many requests. Wait a minute and try again."))
