"""The admin's theme and navigation."""

from collections.abc import Callable
from typing import Any

from django.templatetags.static import static
from django.urls import reverse_lazy


def _link(title: str, icon: str, model: str, needs: str = "") -> dict[str, Any]:
    app, name = model.split(".")
    return {
        "title": title,
        "icon": icon,
        "link": reverse_lazy(f"admin:{app}_{name}_changelist"),
        "permission": lambda request: request.user.has_perm(needs or f"{app}.view_{name}"),
        # By name, as other apps serve some of a study's and a data set's tabs.
        "active": lambda request: _page_name(request).startswith(f"{app}_{name}_"),
    }


def _page_name(request: Any) -> str:
    return getattr(request.resolver_match, "url_name", None) or ""


def _static(name: str) -> Callable[[Any], str]:
    """The settings are still being read, so the address must wait for a request."""
    return lambda request: static(name)


_GREENS = "#eef9f2 #d5f1df #aee2c3 #79cc9f #45b07a #23935e #15764a #115e3d #104b32 #0e3e2b #062318"
_WEIGHTS = "50 100 200 300 400 500 600 700 800 900 950"

UNFOLD = {
    "SITE_TITLE": "tagseed",
    "SITE_HEADER": "tagseed",
    "SITE_URL": None,
    "SITE_ICON": "/static/icon.svg",
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": "/static/icon.svg"}],
    "SHOW_HISTORY": False,
    "STYLES": [_static(f"{name}.css") for name in ("workbench", "study", "dataset", "report")],
    "SCRIPTS": [_static("workbench.js")],
    "COLORS": {"primary": dict(zip(_WEIGHTS.split(), _GREENS.split(), strict=True))},
    "DASHBOARD_CALLBACK": "experiment.project.dashboard.add_overview",
    "SIDEBAR": {
        "navigation": [
            {
                "items": [
                    {"title": "Home", "icon": "home", "link": reverse_lazy("admin:index")},
                    _link("Studies", "science", "studies.study"),
                    _link("Data sets", "database", "catalogue.dataset"),
                ]
            },
            {
                "title": "This server",
                "separator": True,
                "items": [
                    _link("Mail", "mail", "campaigns.campaign", needs="studies.view_study"),
                    _link("Jobs", "manufacturing", "jobs.job"),
                    _link("Researchers", "group", "auth.user"),
                ],
            },
        ]
    },
}
