from django.contrib import admin
from django.urls import path

from apps.ops.staff import pages

for_staff = admin.site.admin_view
urlpatterns = [
    path("admin/login/", pages.login, name="staff_login"),
    path("admin/cache/clear", for_staff(pages.clear_cache), name="clear_cache"),
    path("admin/breakers/reset", for_staff(pages.reset_breaker), name="reset_breaker"),
]
