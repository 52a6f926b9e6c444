from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.accounts.backend import locked_out
from apps.accounts.requests import UserRequest
from apps.classes import access, forms
from apps.classes.assignments.lifecycle import live
from apps.classes.board.grid import board_of
from apps.classes.models import Membership, Role, SchoolClass
from apps.classes.people import members, sign_in
from apps.core.address import only_on_this_computer
from apps.core.forms import errors_on
from apps.core.text import fold
from apps.core.views import page_of


def managed(request: UserRequest, class_id: int) -> SchoolClass:
    return get_object_or_404(access.classes_managed_by(request.user), pk=class_id)


def index(request: UserRequest) -> HttpResponse:
    user, form = request.user, forms.ClassForm(request.POST or None)
    if form.is_valid():
        return redirect(members.create_class(user, form.cleaned_data["name"]))
    pupils = Count("memberships", filter=Q(memberships__role=Role.PUPIL))
    context = {
        "form": form,
        "classes": access.classes_managed_by(user).annotate(pupils=pupils).order_by("name"),
        "assignments": access.assignments_taught_by(user).order_by("-pk")[:12],
        "attended": members.attended_by(user),
    }
    return render(request, "classes/index.html", context)


def detail(request: UserRequest, class_id: int) -> HttpResponse:
    school_class = managed(request, class_id)
    form = forms.MemberForm(request.POST or None)
    if form.is_valid():
        with errors_on(form):
            added = members.add_member(request.user, school_class, **form.cleaned_data)
            messages.success(request, _("%(name)s is in the class.") % {"name": added.user.name})
            return redirect(school_class)
    if not request.user.is_owner:
        form.fields["role"].widget = form.fields["role"].hidden_widget()
        form.initial["role"] = Role.PUPIL
    everyone = sorted(members.members_of(school_class), key=lambda each: fold(each.user.name))
    teachers = [each.user for each in everyone if each.role == Role.TEACHER]
    pupils = [each.user for each in everyone if each.role == Role.PUPIL]
    teaches = request.user in teachers
    assignments = live().filter(school_class=school_class) if teaches else live().none()
    page = page_of(request, assignments.order_by("-pk"), 6)
    context = {
        "school_class": school_class,
        "teachers": teachers,
        "pupils": pupils,
        "teaches": teaches,
        "page": page,
        "boards": [board_of(assignment) for assignment in page],
        "locked": locked_out(pupils),
        "ordinary": set(sign_in.ordinary_pupils(school_class).values_list("user", flat=True)),
        "waiting": len(sign_in.never_signed_in(school_class)),
        "invite": members.open_link(school_class),
        "unpublished": only_on_this_computer(),
        "form": form,
    }
    return render(request, "classes/class.html", context)


@require_POST
def edit(request: UserRequest, class_id: int) -> HttpResponse:
    school_class = managed(request, class_id)
    if "delete" in request.POST:
        members.delete_class(request.user, school_class)
        messages.success(
            request, _("The class is deleted. Its pupils keep their accounts and work.")
        )
        return redirect("classes:index")
    members.rename(school_class, **forms.cleaned(forms.ClassForm(request.POST)))
    return redirect(school_class)


@require_POST
def link(request: UserRequest, class_id: int) -> HttpResponse:
    school_class = managed(request, class_id)
    (members.close_link if "close" in request.POST else members.new_link)(school_class)
    return redirect(f"{school_class.get_absolute_url()}#link")


def remove(request: UserRequest, class_id: int, user_id: int) -> HttpResponse:
    school_class = managed(request, class_id)
    membership = get_object_or_404(members.members_of(school_class), user__id=user_id)
    if request.method != "POST":
        context = {"membership": membership, "invite": members.open_link(school_class)}
        return render(request, "classes/remove.html", context)
    members.remove_member(request.user, membership, "replace_link" in request.POST)
    messages.success(request, _("%(name)s has left the class.") % {"name": membership.user.name})
    return redirect("classes:index" if user_id == request.user.pk else school_class)


@require_POST
def own_membership(request: UserRequest, class_id: int) -> HttpResponse:
    membership: Membership = get_object_or_404(request.user.memberships, school_class__id=class_id)
    if "leave" in request.POST:
        members.end(membership)
        messages.success(request, _("You have left the class. Your work stays yours."))
    else:
        members.accept(request.user, membership.school_class)
    return redirect("/")
