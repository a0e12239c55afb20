"""Serving static files compressed, which WhiteNoise does only after a step that collects them."""

import gzip
from functools import cache
from pathlib import Path
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_vary_headers
from whitenoise.middleware import WhiteNoiseMiddleware

_TEXT = (".css", ".js", ".svg")


class StaticFilesMiddleware(WhiteNoiseMiddleware):
    @staticmethod
    def serve(static_file: Any, request: HttpRequest) -> Any:
        response = WhiteNoiseMiddleware.serve(static_file, request)
        if not request.path_info.endswith(_TEXT):
            return response
        patch_vary_headers(response, ["Accept-Encoding"])
        file, accepted = response.file_to_stream, request.headers.get("Accept-Encoding", "")
        whole = file and response.status_code == 200 and "Content-Encoding" not in response
        if not (whole and "gzip" in map(str.strip, accepted.split(","))):
            return response
        file.close()
        content = _compressed(file.name, response["ETag"])
        changes = {"Content-Encoding": "gzip", "Content-Length": len(content)}
        return HttpResponse(content, headers=dict(response.headers) | changes)


@cache
def _compressed(path: str, version: str) -> bytes:
    return gzip.compress(Path(path).read_bytes(), compresslevel=5, mtime=0)
