"""Who is let in, and how every refusal is worded: JSON with a `detail` that names the remedy."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.log import log_response
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.security import HttpBearer

from experiment.api import keys
from experiment.api.batches import IdTaken
from experiment.api.estimates import NotReady
from experiment.api.models import Key
from experiment.limits.counting import TooOften
from seeding.errors import InputError

_FAULTS_LISTED = 20


class ApiKey(HttpBearer):
    def __init__(self, scope: str = "") -> None:
        super().__init__()
        self.scope = scope

    def authenticate(self, request: HttpRequest, token: str) -> Key | None:
        key = keys.working_key(token.strip())
        if key and self.scope and self.scope not in key.scopes:
            raise HttpError(403, f"This key lacks the scope “{self.scope}”. Make one that has it.")
        if key:
            keys.count_call(key)
        return key


def known_parameters_only(endpoint: Callable[..., Any]) -> Callable[..., Any]:
    """Ninja drops the others before a schema sees them, so a misspelling would get the default."""

    @wraps(endpoint)
    def checked(request: HttpRequest, **given: Any) -> Any:
        known = list(type(given["wanted"]).model_fields) if "wanted" in given else []
        remedy = f"Choose from: {', '.join(known)}" if known else "This request takes none"
        if unknown := [name for name in request.GET if name not in known]:
            message = f"Unknown parameter. {remedy}"
            raise ValidationError([{"loc": ("query", name), "msg": message} for name in unknown])
        return endpoint(request, **given)

    return checked


def word_refusals(api: NinjaAPI) -> None:
    @api.exception_handler(AuthenticationError)
    def no_key(request: HttpRequest, error: Any) -> HttpResponse:
        detail = (
            "Send a working key as “Authorization: Bearer KEY”. A key stops working when it is "
            "revoked or its maker loses access to the data set."
        )
        return JsonResponse({"detail": detail}, status=401, headers={"WWW-Authenticate": "Bearer"})

    @api.exception_handler(ValidationError)
    def invalid(request: HttpRequest, error: Any) -> HttpResponse:
        faults = [_fault(one) for one in error.errors[:_FAULTS_LISTED]]
        detail = f"{faults[0]['where']}: {faults[0]['message']}."
        if more := len(error.errors) - 1:
            detail += f" And {more:,} more."
        if request.method == "POST":
            detail += " Nothing was stored."
        return JsonResponse({"detail": detail, "errors": faults}, status=422)

    @api.exception_handler(InputError)
    def refused(request: HttpRequest, error: Any) -> HttpResponse:
        status = 409 if isinstance(error, IdTaken) else 422
        return JsonResponse({"detail": str(error)}, status=status)

    @api.exception_handler(TooOften)
    def too_often(request: HttpRequest, error: Any) -> HttpResponse:
        wait = {"Retry-After": str(error.seconds)}
        return JsonResponse({"detail": str(error)}, status=429, headers=wait)

    @api.exception_handler(RequestDataTooBig)
    def too_big(request: HttpRequest, error: Any) -> HttpResponse:
        most = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        detail = f"A request may have {most:,} bytes. Split the batch."
        return JsonResponse({"detail": detail}, status=413)

    @api.exception_handler(NotReady)
    def not_ready(request: HttpRequest, error: Any) -> HttpResponse:
        wait = {"Retry-After": str(error.seconds)}
        response = JsonResponse({"detail": str(error)}, status=503, headers=wait)
        # Logged here, or Django would log it as an error.
        log_response(
            "Not ready: %s", request.path, response=response, request=request, level="info"
        )
        return response


def _fault(error: dict[str, Any]) -> dict[str, str]:
    # After the part of the request comes the name of our own parameter.
    source, *path = (part for part in error["loc"] if part not in ("sent", "wanted"))
    where = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path)
    message = error["msg"].removeprefix("Value error, ")
    return {"where": where.removeprefix(".") or source, "message": message}
