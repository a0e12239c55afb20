"""What every page of the site starts from, and how it is drawn."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, wraps
from itertools import islice
from typing import Any

from django.core.exceptions import BadRequest
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_http_methods

from experiment.catalogue.models import Item
from experiment.community import activity
from experiment.community.browsing import Shelf, ShownTag
from experiment.community.membership import cookies
from experiment.community.models import Activity, FieldSetup, Member, Site
from experiment.community.trials import placing

LAST_PAGE = 100_000
_HAS_FIELDS = Exists(FieldSetup.objects.filter(dataset=OuterRef("pk"), enabled=True))


@dataclass
class Visit:
    request: HttpRequest
    site: Site
    member: Member | None

    @cached_property
    def shelf(self) -> Shelf:
        return Shelf(self.site.dataset)

    @property
    def member_id(self) -> str:
        return self.member.external_id if self.member else ""

    @property
    def page(self) -> int:
        given = self.request.GET.get("page", "")[:6]
        return min(max(int(given), 1), LAST_PAGE) if given.isdecimal() else 1

    def paged(self, rows: Iterable[Any], size: int) -> tuple[list[Any], bool]:
        """This page's rows, and whether more follow."""
        start = (self.page - 1) * size
        found = list(islice(rows, start, start + size + 1))
        return found[:size], len(found) > size

    def items(self, ids: Iterable[str]) -> list[Item]:
        ids = list(ids)
        rows = Item.objects.by_id(self.site.pk, ids)
        return [rows[item] for item in ids]

    def note(self, kind: str, keys: list[str], prompted: bool = False) -> None:
        if keys:
            activity.note(self.request, self.site.pk, kind, keys, self.member_id, prompted)

    def render(
        self, name: str, shown: Iterable[ShownTag] = (), status: int = 200, **context: Any
    ) -> HttpResponse:
        """Each tag in `shown` counts as one view, however often the page repeats it."""
        prompted = {tag.key: tag.prompted for tag in shown}
        for which in (False, True):
            self.note(Activity.Kind.VIEW, [k for k in prompted if prompted[k] == which], which)
        frame = {"site": self.site, "member": self.member, "page": self.page}
        return render(self.request, f"community/{name}.html", frame | context, status=status)


def on_site(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Gives a view its `Visit`. A site that is switched off does not exist."""

    @require_http_methods(["GET", "HEAD", "POST"])
    @wraps(view)
    def visited(request: HttpRequest, slug: str, **parts: str) -> HttpResponse:
        sites = Site.objects.select_related("dataset").annotate(
            has_fields=_HAS_FIELDS, **placing.running()
        )
        site = get_object_or_404(sites, slug=slug, enabled=True)
        if any("\0" in str(text) for text in (*request.GET.values(), *request.POST.values())):
            raise BadRequest("PostgreSQL cannot hold a null character.")
        response = view(Visit(request, site, cookies.member_of(request, site)), **parts)
        response["Cache-Control"] = "private, no-cache"
        return response

    return visited
