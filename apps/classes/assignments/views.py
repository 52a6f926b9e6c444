from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.accounts.requests import UserRequest
from apps.classes import access, forms
from apps.classes.assignments import lifecycle
from apps.classes.models import Assignment
from apps.core.forms import errors_on


def taught(request: UserRequest, assignment_id: int) -> Assignment:
    return get_object_or_404(access.assignments_taught_by(request.user), pk=assignment_id)


def new(request: UserRequest) -> HttpResponse:
    projects = lifecycle.assignable_by(request.user).order_by("-pk")
    classes = access.classes_taught_by(request.user).order_by("name")
    chosen = request.GET.getlist("class") or ([str(classes[0].pk)] if len(classes) == 1 else [])
    initial = {"project": request.GET.get("project"), "classes": chosen}
    form = forms.AssignForm(request.POST or None, initial=initial)
    form.offer(projects, classes)
    if form.is_valid():
        source, due_on = form.cleaned_data["project"], form.cleaned_data["due_on"]
        with errors_on(form), transaction.atomic():
            ticked = classes.filter(pk__in=form.cleaned_data["classes"])
            made = [lifecycle.assign(each, source, due_on) for each in ticked]
            messages.success(request, _("Assigned. Pupils find it on their home page."))
            return redirect(made[0] if len(made) == 1 else "classes:index")
    context = {"form": form, "has_projects": projects.exists(), "has_classes": bool(classes)}
    return render(request, "classes/assign.html", context)


@require_POST
def edit(request: UserRequest, assignment_id: int) -> HttpResponse:
    assignment = taught(request, assignment_id)
    if "withdraw" in request.POST:
        lifecycle.withdraw(assignment)
        messages.success(request, _("Withdrawn. The pupils keep their work."))
        return redirect(assignment.school_class)
    lifecycle.set_due_date(assignment, **forms.cleaned(forms.DueForm(request.POST)))
    return redirect(assignment)
