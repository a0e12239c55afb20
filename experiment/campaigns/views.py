"""The unsubscribe page, and the address to which providers report bounces."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST

from experiment.campaigns import suppression, webhooks
from experiment.secret_links import secret_address
from experiment.studies.pages import page


# The token is the credential, and a mail program's one-click POST carries nothing else.
@csrf_exempt
@secret_address
@require_http_methods(["GET", "HEAD", "POST"])
def unsubscribe(request: HttpRequest, token: str = "") -> HttpResponse:
    person = suppression.owner_of(token) if token else None
    if person is None:
        return page("unsubscribe", None, status=404)
    if request.method == "POST":
        suppression.unsubscribe(person)
    return page("unsubscribe", person.study, done=suppression.is_unsubscribed(person))


@csrf_exempt
@require_POST
def webhook(request: HttpRequest, provider: str) -> HttpResponse:
    webhooks.receive(request, provider)
    return HttpResponse()
