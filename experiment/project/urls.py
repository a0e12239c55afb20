from django.contrib import admin
from django.urls import include, path, re_path
from django.views.generic import RedirectView, TemplateView

from experiment.project import views

admin.autodiscover()

_PHOTO = r"^photos/(?P<dataset>[0-9]{1,9})/(?P<key>[0-9a-f]{24})/(?P<size>small|large)\.jpg$"

urlpatterns = [
    re_path(_PHOTO, views.photo, name="photo"),
    path("healthz", views.alive),
    path("readyz", views.ready),
    path("", include("experiment.studies.urls")),
    path("", include("experiment.campaigns.urls")),
    path("", include("experiment.community.urls")),
    path("", include("experiment.api.urls")),
    path("", TemplateView.as_view(template_name="front_door.html")),
    path("favicon.ico", RedirectView.as_view(url="/static/icon.svg", permanent=True)),
    path("admin/", include("experiment.accounts.urls")),
    path("admin/", admin.site.urls),
]
