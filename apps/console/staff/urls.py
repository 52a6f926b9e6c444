from django.contrib import admin
from django.urls import path

from apps.console.staff import views

for_staff = admin.site.admin_view
urlpatterns = [
    path("admin/login/", views.login, name="staff_login"),
    path("admin/cache/clear", for_staff(views.clear_cache), name="clear_cache"),
    path("admin/breakers/reset", for_staff(views.reset_breaker), name="reset_breaker"),
]
