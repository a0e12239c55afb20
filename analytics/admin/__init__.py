"""The pages of the reports. Each module has one tab's views; their addresses are here."""

from django.contrib import admin
from django.http import HttpRequest
from django.urls import URLPattern

from analytics.admin import (
    explorer,
    export,
    garden,
    health,
    lasting,
    monitor,
    network,
    planning,
    recommenders,
    relevance,
    results,
    reuse,
    trials,
    usage,
    words,
)
from analytics.models import Analysis
from experiment.catalogue.models import Dataset
from experiment.community.trials.tab import stop_trial, trials_page
from experiment.studies.models import Study
from experiment.workbench.model_admin import PagesAdmin
from experiment.workbench.pages import page_about


@admin.register(Analysis)
class AnalysisAdmin(PagesAdmin):
    """Lends its addresses to the pages that analyse studies; it has no list of its own."""

    def get_urls(self) -> list[URLPattern]:
        return [
            page_about(Dataset, "dataset/<int:pk>/health/", "health", health.health),
            page_about(Dataset, "dataset/<int:pk>/tags/", "tags", explorer.tags),
            page_about(Dataset, "dataset/<int:pk>/tags/<int:place>/", "tag", explorer.tag),
            page_about(Dataset, "dataset/<int:pk>/network/", "network", network.network),
            page_about(Dataset, "dataset/<int:pk>/network/tag/", "neighbours", network.neighbours),
            page_about(Dataset, "dataset/<int:pk>/words/", "words", words.words),
            page_about(Dataset, "dataset/<int:pk>/usage/", "usage", usage.usage),
            page_about(Dataset, "dataset/<int:pk>/usage/add/", "add_log", usage.add_log),
            page_about(Dataset, "dataset/<int:pk>/relevance/", "relevance", relevance.relevance),
            page_about(Dataset, "dataset/<int:pk>/recommenders/habits/", "reuse", reuse.reuse),
            page_about(Dataset, "dataset/<int:pk>/garden/", "garden", garden.review),
            page_about(Dataset, "dataset/<int:pk>/garden/own/", "own_change", garden.own_change),
            page_about(Dataset, "dataset/<int:pk>/garden/decisions/", "decisions", garden.decided),
            page_about(Dataset, "dataset/<int:pk>/simulate/", "simulate", planning.simulate),
            page_about(
                Dataset, "dataset/<int:pk>/recommenders/", "recommenders", recommenders.recommenders
            ),
            page_about(Dataset, "dataset/<int:pk>/trials/", "trials", trials_page),
            page_about(Dataset, "dataset/<int:pk>/trials/<int:number>/", "trial", trials.report),
            page_about(Dataset, "dataset/<int:pk>/stop/<int:number>/", "stop_trial", stop_trial),
            page_about(Study, "study/<int:pk>/", "results", results.results),
            page_about(Study, "study/<int:pk>/monitor/", "monitor", monitor.live),
            page_about(Study, "study/<int:pk>/lasting/", "lasting", lasting.lasting),
            page_about(Study, "study/<int:pk>/export/", "export", export.export),
            page_about(Study, "study/<int:pk>/export.zip", "download_export", export.download),
        ]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return False
