"""The demo's ways in, which last only as long as the demo: its home may later be served to all."""

import secrets
from itertools import count

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F

from experiment.catalogue.models import Dataset
from experiment.community import addresses
from experiment.community.membership import members, sign_in_links
from experiment.community.models import Member, SignInLink, Site

# Marks the demo's account and its moderator. No mail can reach it.
ADDRESS = "demo@tagseed.invalid"


def open_account() -> tuple[str, str]:
    """A username and a new password. Never a researcher's own account, even one called demo."""
    user = User.objects.filter(email=ADDRESS, is_superuser=True).first()
    if user is None:
        names = (f"demo-{number}" if number > 1 else "demo" for number in count(1))
        name = next(name for name in names if not User.objects.filter(username=name).exists())
        user = User(username=name, email=ADDRESS, is_staff=True, is_superuser=True)
    user.is_active = True
    user.set_password(password := secrets.token_urlsafe(12))
    user.save()
    return user.username, password


@transaction.atomic
def open_site(dataset: Dataset) -> tuple[str, str]:
    """Its address, and a link that signs in. A site that a researcher switched on stays theirs."""
    site = Site.objects.filter(dataset=dataset).first()
    if site is None:
        site = addresses.new_site(dataset)
        site.title = "Tagging demo"
    if not site.enabled:
        site.enabled = True
        site.save()
        members.add_member(site, ADDRESS, imported_id="", moderator=True)
    return addresses.home_url(site), sign_in_links.new_link(site, ADDRESS)


@transaction.atomic
def close() -> None:
    User.objects.filter(email=ADDRESS).update(is_active=False)
    member = Member.objects.filter(email=ADDRESS)
    Site.objects.filter(pk__in=member.filter(moderator=True).values("site")).update(enabled=False)
    member.update(moderator=False, sign_outs=F("sign_outs") + 1)
    SignInLink.objects.filter(email=ADDRESS).delete()
