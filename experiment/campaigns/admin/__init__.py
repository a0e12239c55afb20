"""Mail in the admin: a study's tab (`campaign`, `outbox`) and the server's page (`server`)."""

from django.contrib import admin
from django.http import HttpRequest
from django.urls import URLPattern, path

from experiment.campaigns.admin import campaign, outbox, server
from experiment.campaigns.models import Campaign
from experiment.studies.models import Study
from experiment.workbench.model_admin import PagesAdmin
from experiment.workbench.pages import page_about


@admin.register(Campaign)
class CampaignAdmin(PagesAdmin):
    """Lends its addresses to the mail page and to each study's Mail tab."""

    def get_urls(self) -> list[URLPattern]:
        one = "study/<int:pk>/<int:number>/"
        mail_page = self.admin_site.admin_view(server.mail_page)
        return [
            path("", mail_page, name="campaigns_campaign_changelist"),
            page_about(Study, "study/<int:pk>/", "mail", campaign.overview),
            page_about(Study, f"{one}text/", "mail_text", campaign.text),
            page_about(Study, f"{one}timing/", "mail_timing", campaign.timing),
            page_about(Study, f"{one}messages/", "mail_messages", outbox.outbox),
        ]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return False
