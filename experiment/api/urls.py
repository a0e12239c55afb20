from django.urls import path, re_path

from experiment.api import views

urlpatterns = [
    path("api/", views.reference, name="api_reference"),
    path("api/v1/openapi.json", views.openapi, name="api_schema"),
    re_path(r"^api/v1/", views.dispatch, name="api_root"),
]
