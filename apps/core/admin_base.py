"""What the lists of the staff admin have in common."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from unfold.admin import ModelAdmin
from unfold.paginator import InfinitePaginator


class StaffAdmin(ModelAdmin):
    list_per_page = 50
    show_facets = admin.ShowFacets.NEVER

    def lookup_allowed(self, lookup: str, value: str, request: Any = None) -> bool:
        """Only the filters on offer: any other would let staff guess at a field they cannot see."""
        offered = {getattr(each, "parameter_name", each) for each in self.list_filter}
        is_offered = lookup.partition("__")[0] in offered
        # PostgreSQL cannot compare text with a NUL in it.
        return is_offered and "\0" not in value and super().lookup_allowed(lookup, value, request)

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Any:
        try:
            return super().get_object(request, object_id, from_field)
        except OverflowError:  # on SQLite, where the primary key is also a foreign key
            return None

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class RecordAdmin(StaffAdmin):
    """A table that only the product writes, and that is too long to count or to sort."""

    paginator = InfinitePaginator
    show_full_result_count = False
    ordering = ["-id"]
    sortable_by = ()
    actions = None

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
