"""Adding members, and what researchers and moderators decide about members and tags."""

import secrets
from collections.abc import Collection, Mapping

from django.db import IntegrityError

from experiment.community.imported import import_of
from experiment.community.models import HiddenTag, Member, Site
from experiment.community.suggestions import fitting
from seeding.errors import InputError


def member_with(site: Site, email: str) -> Member:
    """A new address gets a new id, whatever a study's list of people says of it."""
    fresh = {"external_id": f"member-{secrets.token_hex(5)}"}
    return site.members.get_or_create(email=email.lower(), defaults=fresh)[0]


def add_member(site: Site, email: str, imported_id: str, moderator: bool) -> Member:
    """A researcher's word that this address is that member of the import, or a moderator."""
    if not imported_id:
        member = member_with(site, email)
    elif not import_of(site.pk).has_member(imported_id):
        raise InputError(f"The import has no member {imported_id!r}. Leave it blank for a new one.")
    else:
        try:
            member, _ = site.members.get_or_create(email=email.lower(), external_id=imported_id)
        except IntegrityError as error:
            raise InputError(
                "That address or that id already belongs to another member."
            ) from error
    if moderator:
        change_member(site, member.external_id, "promote")
    return member


MEMBER_CHANGES = {
    "block": {"blocked": True, "moderator": False},
    "unblock": {"blocked": False},
    "promote": {"moderator": True, "blocked": False},
    "demote": {"moderator": False},
}


def change_member(site: Site, member: str, change: str) -> None:
    if not site.members.filter(external_id=member).update(**MEMBER_CHANGES[change]):
        raise InputError("The site has no such member.")
    if change in ("block", "unblock"):
        fitting.after_taking_away(site.pk)


def moderate(site: Site, posted: Mapping[str, object], allowed: Collection[str]) -> None:
    """Act on the button pressed. Nothing is deleted, so each decision can be undone."""
    from seeding.folksonomy import tag_key

    if "hide" in posted:
        if not 0 < len(key := tag_key(str(posted["hide"]))) <= 500:
            raise InputError("Name the tag to hide.")
        HiddenTag.objects.get_or_create(dataset_id=site.pk, key=key)
    if "show" in posted:
        HiddenTag.objects.filter(dataset=site.pk, key=posted["show"]).delete()
    for change in allowed:
        if change in posted:
            change_member(site, str(posted[change]), change)
