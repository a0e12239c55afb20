from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView, TemplateView

urlpatterns = [
    path("", include("experiment.studies.urls")),
    path("", include("experiment.campaigns.urls")),
    path("", include("experiment.community.urls")),
    path("", include("experiment.api.urls")),
    path("", TemplateView.as_view(template_name="front_door.html")),
    path("favicon.ico", RedirectView.as_view(url="/static/icon.svg", permanent=True)),
    path("admin/", include("experiment.accounts.urls")),
    path("admin/", admin.site.urls),
]
