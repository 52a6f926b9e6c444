from django.urls import URLPattern

app_name = "standalone"
urlpatterns: list[URLPattern] = []
