"""Who is at the site. A member has a cookie of their own, which the admin never reads."""

from datetime import timedelta

from django.conf import settings
from django.db.models import F
from django.http import HttpRequest, HttpResponse

from experiment.community.models import Member, Site
from experiment.statements import select

STAY = timedelta(days=30)


def member_of(request: HttpRequest, site: Site) -> Member | None:
    cookie = request.get_signed_cookie(_cookie(site), "", max_age=STAY)
    if not cookie:
        return None
    pk, sign_outs = map(int, cookie.split("."))
    found = select(Member, "id = %s AND site_id = %s AND sign_outs = %s", pk, site.pk, sign_outs)
    return found[0] if found else None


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
