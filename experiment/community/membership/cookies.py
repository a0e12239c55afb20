"""Who is at the site. A member has a cookie of their own, which the admin never reads."""

from datetime import timedelta

from django.conf import settings
from django.db.models import F
from django.http import HttpRequest, HttpResponse

from experiment.community.models import Member, Site
from experiment.limits import rates
from seeding.errors import InputError

STAY = timedelta(days=30)


def member_of(request: HttpRequest, site: Site) -> Member | None:
    cookie = request.get_signed_cookie(_cookie(site), "", max_age=STAY)
    if not cookie:
        return None
    pk, sign_outs = map(int, cookie.split("."))
    return site.members.filter(pk=pk, sign_outs=sign_outs).first()


def member_id(request: HttpRequest, site: Site) -> str:
    """Blank for someone who is not signed in."""
    member = member_of(request, site)
    return member.external_id if member else ""


def writer(member: Member | None) -> Member:
    """Call before each write: refuses whoever may not make it, and counts it against the limit."""
    if member is None:
        raise InputError("Sign in first, to tag and vote.")
    if member.blocked:
        raise InputError("A moderator has blocked this account, so it cannot tag or vote.")
    rates.WRITES.spend(member.pk)
    return member


def remember(response: HttpResponse, member: Member) -> None:
    response.set_signed_cookie(
        _cookie(member.site),
        f"{member.pk}.{member.sign_outs}",
        max_age=STAY,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def sign_out(response: HttpResponse, member: Member) -> None:
    """On every device."""
    Member.objects.filter(pk=member.pk).update(sign_outs=F("sign_outs") + 1)
    response.delete_cookie(_cookie(member.site))


def _cookie(site: Site) -> str:
    return f"member-{site.pk}"
