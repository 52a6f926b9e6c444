from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt

from apps.accounts.mail.sending import can_mail, mail_is_on
from apps.accounts.requests import UserRequest
from apps.classes.forms import ReminderForm
from apps.classes.models import Reminder
from apps.classes.reminders import daily
from apps.core.forms import errors_on


def settings(request: UserRequest) -> HttpResponse:
    reminder, reachable = daily.reminder_of(request.user), can_mail(request.user)
    initial = {"hour": reminder.hour, "by_email": reminder.by_email}
    form = ReminderForm(request.POST or None, initial=initial)
    if not reachable:
        del form.fields["by_email"]
    if form.is_valid():
        with errors_on(form):
            daily.set_reminder(request.user, **form.cleaned_data)
            if "calendar" in request.POST:
                return redirect("classes:calendar")
            messages.success(request, _("Saved."))
            return redirect("classes:reminders")
    context = {"form": form, "reachable": reachable, "mail_is_on": mail_is_on()}
    return render(request, "classes/reminders.html", context)


@login_not_required
@csrf_exempt  # a mail program posts here (RFC 8058), and the code is the credential
def unsubscribe(request: HttpRequest, code: str) -> HttpResponse:
    """A GET changes nothing, since mail filters open every link."""
    reminder = get_object_or_404(Reminder, code=code)
    if request.method == "POST":
        daily.unsubscribe(reminder)
    return render(request, "classes/unsubscribe.html", {"is_on": reminder.by_email})
