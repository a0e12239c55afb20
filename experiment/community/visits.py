"""What every page of the site starts from, and how it is drawn."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, wraps
from itertools import islice
from typing import Any

from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from experiment.catalogue.models import Dataset, Item
from experiment.community import activity
from experiment.community.browsing import Shelf, ShownTag
from experiment.community.membership import cookies
from experiment.community.models import Activity, FieldSetup, Member, Site
from experiment.community.trials import placing
from experiment.limits import rates
from experiment.limits.counting import TooOften
from experiment.statements import select
from experiment.whole_numbers import number_in
from seeding.errors import InputError

LAST_PAGE = 100_000


@dataclass
class Visit:
    request: HttpRequest
    site: Site
    member: Member | None

    @cached_property
    def shelf(self) -> Shelf:
        return Shelf(self.site.dataset)

    @cached_property
    def field_setup(self) -> FieldSetup | None:
        return FieldSetup.switched_on(self.site.pk)

    @cached_property
    def trial_ways(self) -> set[str]:
        return placing.running_ways(self.site.pk)

    @property
    def may_write(self) -> bool:
        return bool(self.member and not self.member.blocked)

    def writer(self) -> Member:
        """Call before each write: refuses whoever may not make it, and counts it for the limit."""
        if self.member is None:
            raise InputError("Sign in first, to tag and vote.")
        if self.member.blocked:
            raise InputError("A moderator has blocked this account, so it cannot tag or vote.")
        rates.WRITES.spend(self.member.pk)
        return self.member

    def refusal_status(self, error: InputError, usual: int = 400) -> int:
        return 429 if isinstance(error, TooOften) else usual if self.may_write else 403

    @property
    def member_id(self) -> str:
        return self.member.external_id if self.member else ""

    @property
    def page(self) -> int:
        return min(number_in(self.request.GET.get("page", "")) or 1, LAST_PAGE)

    def paged(self, rows: Iterable[Any], size: int) -> tuple[list[Any], bool]:
        """This page's rows, and whether more follow."""
        start = (self.page - 1) * size
        found = list(islice(rows, start, start + size + 1))
        return found[:size], len(found) > size

    def item(self, external_id: str) -> Item:
        """Not found if it is unknown or weeded."""
        row = Item.objects.by_id(self.site.pk, [external_id]).get(external_id)
        if row is None or external_id in self.shelf.rulings.items:
            raise Http404
        return row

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
        frame = {"visit": self, "site": self.site, "member": self.member, "page": self.page}
        return render(self.request, f"community/{name}.html", frame | context, status=status)


def on_site(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Gives a view its `Visit`. A site that is switched off does not exist."""

    @require_http_methods(["GET", "HEAD", "POST"])
    @wraps(view)
    def visited(request: HttpRequest, slug: str, **parts: str) -> HttpResponse:
        if not (sites := select(Site, "slug = %s AND enabled", slug)):
            raise Http404
        (site,) = sites
        (site.dataset,) = select(Dataset, "id = %s", site.pk)
        if any("\0" in str(text) for text in (*request.GET.values(), *request.POST.values())):
            raise BadRequest("PostgreSQL cannot hold a null character.")
        visit = Visit(request, site, cookies.member_of(request, site))
        try:
            response = view(visit, **parts)
        except Http404:
            response = visit.render("not_found", status=404)
        response["Cache-Control"] = "private, no-cache"
        return response

    return visited
