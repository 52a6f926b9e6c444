"""Why a whole file is refused. Nothing of such a file is imported."""

from django.utils.translation import gettext as _

from apps.core.errors import AppError, TooLarge


def not_utf8() -> AppError:
    return AppError(
        "not_utf8", _("This file is not UTF-8 text. Save it again as UTF-8, and add that copy.")
    )


def bad_json() -> AppError:
    return AppError(
        "bad_json", _("The JSON in this file is cut off or damaged. Download the export again.")
    )


def wrapped_json() -> AppError:
    return AppError(
        "bad_json",
        _("The JSON of these conversations has a comment or a code fence around it. Remove that."),
    )


def nested_too_deeply() -> AppError:
    return AppError(
        "bad_json", _("The JSON in this file is nested too deeply to be an export of chats.")
    )


def bad_zip() -> AppError:
    return AppError(
        "bad_zip",
        _(
            "This zip is cut off, damaged or packed in an unusual way. Download it again, "
            "or unpack it and add the conversations file from inside."
        ),
    )


def locked_zip() -> AppError:
    return AppError(
        "bad_zip",
        _("This zip has a password. Unpack it and add the conversations file from inside."),
    )


def no_chats() -> AppError:
    return AppError(
        "no_conversations",
        _(
            "No conversations were found. Add an export from ChatGPT, Claude, Gemini or "
            "Open WebUI, or text in which labels such as “User:” and “Assistant:” say who speaks."
        ),
    )


def only_a_manifest() -> AppError:
    return AppError(
        "no_conversations",
        _(
            "This file from Claude holds only links, and no conversations. Download "
            "conversations-000.zip from the link inside it, and add that."
        ),
    )


def unknown_gemini_language() -> AppError:
    return AppError(
        "no_conversations",
        _(
            "The conversations in this Gemini export are labelled in a language that is not "
            "known here. Set your Google account to English, Spanish or German and export again."
        ),
    )


def zips_too_deep() -> AppError:
    return AppError(
        "no_conversations",
        _(
            "No conversations were found within the limit of zips nested two deep. "
            "Unpack the outer zip and add the one inside."
        ),
    )


def too_much_text() -> AppError:
    return TooLarge(
        "too_large",
        _("This export is too large: the limit is 1 GB of chat text, unpacked. Add it in parts."),
    )


def too_many_files() -> AppError:
    return TooLarge(
        "too_large",
        _("This zip is over the limit of files. Unpack it and add the conversations file."),
    )


def chat_too_large() -> AppError:
    return TooLarge(
        "too_large",
        _("One chat in this file is too large: the limit is 64 MB and two million JSON values."),
    )
