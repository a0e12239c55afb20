"""Refuses an upload by its stated length, before Django spools it to disk."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from seeding.readers.limits import UPLOAD_BYTES

View = Callable[[HttpRequest], HttpResponse]


def limit_uploads(get_response: View) -> View:
    """Django reads no more than the stated length, and itself limits any other kind of body."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.content_type == "multipart/form-data":
            try:
                size = int(request.META.get("CONTENT_LENGTH", ""))
            except ValueError:
                size = 0
            # Only researchers upload files. Others get what stays in memory.
            if size > settings.FILE_UPLOAD_MAX_MEMORY_SIZE:
                most = UPLOAD_BYTES if request.user.is_staff else 0
                if size > most:
                    return render(request, "413.html", {"most": most}, status=413)
        return get_response(request)

    return middleware
