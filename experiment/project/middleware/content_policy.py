"""The admin's exceptions to the content security policy in the settings."""

from typing import Any

from csp.middleware import CSPMiddleware, PolicyParts
from django.http import HttpRequest

_ADMIN = {
    "script-src": ["'unsafe-eval'"],  # the theme's Alpine compiles its attributes
    "style-src": ["'unsafe-inline'"],  # the theme's colours, Plotly, and previews of mail
    "img-src": ["data:", "blob:"],  # the theme's icons, and Plotly's download of a chart
    "font-src": ["'self'"],
}


class ContentPolicyMiddleware(CSPMiddleware):
    def get_policy_parts(
        self, request: HttpRequest, response: Any, report_only: bool = False
    ) -> PolicyParts:
        parts = super().get_policy_parts(request, response, report_only)
        if request.path_info.startswith("/admin/") and not report_only:
            parts.update = _ADMIN
        return parts
