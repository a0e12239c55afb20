from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView

from experiment.project import views

urlpatterns = [
    path("", include("experiment.studies.urls")),
    path("", include("experiment.campaigns.urls")),
    path("", views.front_door),
    path("favicon.ico", RedirectView.as_view(url="/static/icon.svg", permanent=True)),
    path("admin/welcome/<str:token>/", views.first_account, name="first_account"),
    path("admin/", admin.site.urls),
]
