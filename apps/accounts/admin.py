"""Users and organizations. Rights, ownership and the way into an account are for superusers."""

from collections.abc import Iterator
from typing import Any, cast

import django.contrib.auth.admin  # noqa: F401 - registers the groups that are removed below
from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import Group
from django.core.exceptions import PermissionDenied
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from unfold.widgets import UnfoldBooleanWidget

from apps.accounts import membership, password_links
from apps.accounts.backend import unlock
from apps.accounts.models import Organization, User
from apps.core.address import only_on_this_computer
from apps.core.admin_base import StaffAdmin

admin.site.unregister(Group)
RIGHTS = ["is_staff", "is_superuser"]


class UserForm(forms.ModelForm[User]):
    confirm = forms.BooleanField(
        label=_("Confirm a change of ownership"),
        help_text=_("Needed only to move an owner, or to remove an organization's last owner."),
        required=False,
        widget=UnfoldBooleanWidget,
    )

    def clean(self) -> dict[str, Any]:
        super().clean()
        if "organization" in self.errors:
            return self.cleaned_data
        if not self._new("is_superuser") and not self._new("organization"):
            field = "organization" if "organization" in self.fields else None
            self.add_error(field, _("Choose an organization: its plan sets the limits."))
        elif self.instance.pk and not self.cleaned_data.get("confirm"):
            for consequence in self._consequences():
                self.add_error("confirm", consequence)
        return self.cleaned_data

    def _new(self, name: str) -> Any:
        return self.cleaned_data.get(name, getattr(self.instance, name))

    def _consequences(self) -> Iterator[str]:
        user, organization = self.instance, self._new("organization")
        moves = organization != user.organization
        if moves and organization and user.is_owner and self._new("is_owner"):
            text = _(
                "%(name)s would become an owner of %(organization)s. Untick “owner”, or confirm."
            )
            yield text % {"name": user, "organization": organization}
        stays = not moves and self._new("is_owner") and self._new("is_active")
        if user.is_active and not stays and membership.is_last_owner(user):
            text = _(
                "%(organization)s would be left with no owner. Name another first, or confirm."
            )
            yield text % {"organization": user.organization}


@admin.register(User)
class UserAdmin(StaffAdmin):
    form = UserForm
    list_display = [
        "username",
        "display_name",
        "organization",
        "is_owner",
        "is_staff",
        "is_active",
        "last_login",
    ]
    list_filter = ["organization", "is_active", "is_staff"]
    list_select_related = ["organization"]
    search_fields = ["username", "display_name"]
    ordering = ["username"]
    actions = ["deactivate", "unlock"]
    change_form_outer_before_template = "admin/accounts/password_link.html"

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        rights = ["is_owner", *RIGHTS] if obj or request.user.is_superuser else []
        asks = obj and obj.is_owner and self.has_change_permission(request, obj)
        later = ["is_active", *(["confirm"] if asks else []), "date_joined", "last_login"]
        return ["username", "display_name", "organization", *rights, *(later if obj else [])]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        fixed = ["date_joined", "last_login"]
        if not request.user.is_superuser:
            # A move would put an account's work under other owners, and under their key.
            is_settled = obj and obj.organization_id and not self._may_issue(request, obj)
            return [*fixed, "is_owner", *RIGHTS, *(["organization"] if is_settled else [])]
        if obj == request.user:  # so that the site always keeps a superuser
            return [*fixed, *RIGHTS, "is_active"]
        return fixed

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        outranks = request.user.is_superuser or not (obj and (obj.is_staff or obj.is_superuser))
        return outranks and super().has_change_permission(request, obj)

    def render_change_form(
        self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        context["may_issue_link"] = context["original"] and self._may_issue(
            request, context["original"]
        )
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, user: Any, form: Any, change: bool) -> None:
        user.is_staff |= user.is_superuser
        if "is_active" in form.changed_data:
            user.deactivated_by_owner = False
        if not change:
            user.set_unusable_password()
            if user.organization and not user.organization.members.exists():
                user.is_owner = request.user.is_superuser
                if not user.is_owner:
                    advice = _("%(organization)s has no owner yet. A superuser can name one.")
                    messages.warning(request, advice % {"organization": user.organization})
        elif "organization" in form.changed_data:
            membership.move(user, user.organization, as_owner=user.is_owner)
        user.save()
        if not change:
            self._show_link(request, user)

    @admin.action(description=_("Deactivate the selected users"), permissions=["change"])
    def deactivate(self, request: HttpRequest, users: QuerySet[User]) -> None:
        """It also takes over an owner's deactivation, which the owner then cannot undo."""
        chosen = users.filter(Q(is_active=True) | Q(deactivated_by_owner=True))
        for user in chosen.order_by("is_owner"):
            if user == request.user or not self.has_change_permission(request, user):
                messages.error(request, _("You cannot deactivate %(name)s.") % {"name": user})
            elif user.is_active and _leaves_members_without_owner(user):
                advice = _("%(name)s is their organization's last owner. Confirm it on their page.")
                messages.error(request, advice % {"name": user})
            else:
                user.is_active = user.deactivated_by_owner = False
                user.save(update_fields=["is_active", "deactivated_by_owner"])
                self.log_change(request, user, [{"changed": {"fields": ["active"]}}])

    @admin.action(description=_("Unlock sign-in for the selected users"), permissions=["change"])
    def unlock(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            if self.has_change_permission(request, user):
                unlock(user)
                self.log_change(request, user, str(_("Unlocked sign-in.")))
                messages.success(request, _("%(name)s can try to sign in again.") % {"name": user})
            else:
                messages.error(request, _("You cannot unlock %(name)s.") % {"name": user})

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.issue_link))
        link = path("<int:pk>/password-link/", view, name="accounts_user_password_link")
        return [link, *super().get_urls()]

    def issue_link(self, request: HttpRequest, pk: int) -> HttpResponse:
        user = get_object_or_404(User, pk=pk, is_active=True)
        if not self._may_issue(request, user):
            raise PermissionDenied
        self.log_change(request, user, str(_("Issued a password link.")))
        self._show_link(request, user)
        return redirect("admin:accounts_user_change", pk)

    def _may_issue(self, request: HttpRequest, user: User) -> bool:
        return password_links.staff_may_issue(user, cast(User, request.user))

    def _show_link(self, request: HttpRequest, user: User) -> None:
        link = password_links.link_from_staff(user, cast(User, request.user))
        words = _("Send %(name)s this link to set a password. It works once, within three days.")
        notice = format_html('{} <code class="to-copy">{}</code>', words % {"name": user}, link)
        messages.success(request, notice)
        if only_on_this_computer():
            advice = _("The link opens only on this computer, until PELDANO_BASE_URL is set.")
            messages.warning(request, advice)


def _leaves_members_without_owner(user: User) -> bool:
    others = User.objects.filter(organization=user.organization_id, is_active=True)
    return membership.is_last_owner(user) and others.exclude(pk=user.pk).exists()


@admin.register(Organization)
class OrganizationAdmin(StaffAdmin):
    list_display = ["name", "size", "quota_link", "created_at"]
    search_fields = ["name"]
    ordering = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Organization]:
        return super().get_queryset(request).annotate(size=Count("members"))

    @admin.display(description=_("members"), ordering="size")
    def size(self, organization: Any) -> str:
        users = reverse("admin:accounts_user_changelist")
        link = '<a class="plain-link" href="{}?organization__id__exact={}">{}</a>'
        return format_html(link, users, organization.pk, organization.size)

    @admin.display(description=_("quota"))
    def quota_link(self, organization: Organization) -> str:
        quota = reverse("admin:quotas_quota_change", args=[organization.pk])
        return format_html('<a class="plain-link" href="{}">{}</a>', quota, _("Plan and limits"))
