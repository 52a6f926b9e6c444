"""Users and organizations. Only a superuser gives, takes or acts on the rights of staff."""

from typing import Any

import django.contrib.auth.admin  # noqa: F401 - registers the groups that are removed below
from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import Group
from django.core.exceptions import PermissionDenied
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from apps.accounts.joining import invalidate_password_links, password_link
from apps.accounts.models import Organization, User
from apps.core.address import only_on_this_computer
from apps.core.admin_base import StaffAdmin

admin.site.unregister(Group)
RIGHTS = ["is_staff", "is_superuser"]


class UserForm(forms.ModelForm[User]):
    def clean(self) -> dict[str, Any]:
        super().clean()
        data = self.cleaned_data
        is_superuser = data.get("is_superuser", self.instance.is_superuser)
        if not is_superuser and not data.get("organization") and "organization" not in self.errors:
            self.add_error("organization", _("Choose an organization: its plan sets the limits."))
        return data


@admin.register(User)
class UserAdmin(StaffAdmin):
    form = UserForm
    list_display = ["username", "organization", "is_owner", "is_staff", "is_active", "last_login"]
    list_filter = ["organization", "is_active", "is_staff"]
    list_select_related = ["organization"]
    search_fields = ["username"]
    ordering = ["username"]
    actions = ["deactivate"]
    change_form_outer_before_template = "admin/accounts/password_link.html"

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        later = ["is_active", "date_joined", "last_login"] if obj else []
        rights = RIGHTS if obj or request.user.is_superuser else []
        return ["username", "organization", "is_owner", *rights, *later]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        fixed = ["date_joined", "last_login"]
        if obj == request.user:  # so that the site always keeps a superuser
            return [*fixed, *RIGHTS, "is_active"]
        return fixed if request.user.is_superuser else [*fixed, *RIGHTS]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        outranks = request.user.is_superuser or not (obj and (obj.is_staff or obj.is_superuser))
        return outranks and super().has_change_permission(request, obj)

    def save_model(self, request: HttpRequest, user: Any, form: Any, change: bool) -> None:
        user.is_staff |= user.is_superuser
        if user.organization and not user.organization.members.exists():
            user.is_owner = True
        if not change:
            user.set_unusable_password()
        elif set(RIGHTS) & set(form.changed_data):
            invalidate_password_links(user)  # other staff may hold one from before the promotion
        user.save()
        if not change:
            self._show_link(request, user)

    @admin.action(description=_("Deactivate the selected users"), permissions=["change"])
    def deactivate(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users.filter(is_active=True):
            if user == request.user or not self.has_change_permission(request, user):
                messages.error(request, _("You cannot deactivate %(name)s.") % {"name": user})
                continue
            user.is_active = False
            user.save(update_fields=["is_active"])
            self.log_change(request, user, [{"changed": {"fields": ["active"]}}])

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.issue_link))
        link = path("<int:pk>/password-link/", view, name="accounts_user_password_link")
        return [link, *super().get_urls()]

    def issue_link(self, request: HttpRequest, pk: int) -> HttpResponse:
        user = get_object_or_404(User, pk=pk, is_active=True)
        if not self.has_change_permission(request, user):
            raise PermissionDenied
        self.log_change(request, user, str(_("Issued a password link.")))
        self._show_link(request, user)
        return redirect("admin:accounts_user_change", pk)

    def _show_link(self, request: HttpRequest, user: User) -> None:
        words = _("Send %(name)s this link to set a password. It works once, within three days.")
        notice = format_html(
            '{} <code class="to-copy">{}</code>', words % {"name": user}, password_link(user)
        )
        messages.success(request, notice)
        if only_on_this_computer():
            advice = _("The link opens only on this computer, until PELDANO_BASE_URL is set.")
            messages.warning(request, advice)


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
