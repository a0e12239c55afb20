"""Who is in a study: their links and flags, and excluding or withdrawing one of them."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from experiment.spreadsheets import write_csv
from experiment.studies import lifecycle, withdrawal
from experiment.studies.admin.forms import ExclusionForm
from experiment.studies.models import Study
from experiment.studies.models.people import number_of
from experiment.workbench.pages import attachment, page_url, render_page, sees_addresses, submitted

_PER_PAGE = 50


def people(request: HttpRequest, study: Study) -> HttpResponse:
    if "clear" in request.POST:
        lifecycle.remove_everyone(study)
        return redirect(page_url(study, "people"))
    groups = {
        "all": Q(),
        "unfinished": Q(started_at__isnull=False, finished_at=None),
        "finished": Q(finished_at__isnull=False),
        "flagged": Q(checks_failed__gt=0) | Q(median_seconds__lt=study.protocol.fast_seconds),
        "excluded": ~Q(exclusion=""),
    }
    group = request.GET.get("group", "all")
    listed = study.participants.filter(groups.get(group, Q())).prefetch_related("condition")
    if search := request.GET.get("q", "").replace("\0", "").strip():
        listed = listed.filter(_matching(search, sees_addresses(request)))
    return render_page(
        request,
        "studies/people.html",
        study,
        tab="people",
        page=Paginator(listed.order_by("number"), _PER_PAGE).get_page(request.GET.get("page")),
        groups=groups,
        group=group,
        search=search,
        anyone=study.participants.exists(),
    )


def _matching(search: str, with_addresses: bool) -> Q:
    match = Q(number=number_of(search))
    if with_addresses:
        match |= Q(email__contains=search.lower()) | Q(member=search) | Q(recruit_id=search.lower())
    return match


def person(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    participant = get_object_or_404(study.participants, number=number)
    form = submitted(ExclusionForm, request)
    if "withdraw" in request.POST:
        withdrawal.withdraw(participant)
        messages.success(request, f"{participant} is withdrawn, and their answers are erased.")
    elif "include" in request.POST:
        withdrawal.include(participant)
        messages.success(request, f"{participant} counts in the results again.")
    elif form.is_valid():
        withdrawal.exclude(participant, form.cleaned_data["reason"])
        messages.success(request, f"{participant} is excluded from the results.")
    else:
        tasks = participant.tasks.order_by("position")
        context = {"tab": "people", "person": participant, "tasks": tasks, "form": form}
        return render_page(request, "studies/person.html", study, **context)
    return redirect(page_url(study, "person", number))


def links(request: HttpRequest, study: Study) -> HttpResponse:
    """For a mail merge, or for paying recruits. No condition, so that no message can reveal it."""
    if not sees_addresses(request):
        raise PermissionDenied
    response = attachment(f"{study.name}-links.csv", "text/csv")
    present = study.participants.filter(withdrawn_at=None).order_by("number").defer("plan")
    write_csv(
        response,
        ("email", "name", "member", "prolific_id", "stage", "link"),
        (
            (one.email, one.name, one.member, one.recruit_id, one.stage, one.link)
            for one in present.iterator()
        ),
    )
    return response
