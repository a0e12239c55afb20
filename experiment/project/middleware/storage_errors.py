"""Answering 503 when the bucket or the disk fails."""

import logging

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from experiment.storage.base import StorageError

logger = logging.getLogger(__name__)


class StorageErrorMiddleware(MiddlewareMixin):
    """Tells a researcher what failed, and others only to come back."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, StorageError):
            return None
        logger.error("%s", error)
        text = str(error) if request.user.is_staff else "Please try again in a few minutes."
        return HttpResponse(text, "text/plain; charset=utf-8", 503)
