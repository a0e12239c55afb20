"""What a researcher may do. Which rows they may do it to follows from sharing."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import Permission, User

SEE_ADDRESSES = "studies.see_addresses"
_THEIR_APPS = ("analytics", "api", "campaigns", "catalogue", "community", "jobs", "studies")
_COLLEAGUES = ("auth.view_user", "auth.add_user")


class ResearcherBackend(ModelBackend):
    """Every researcher may run studies and invite colleagues. Addresses must be granted."""

    def authenticate(
        self, request: Any, username: Any = None, password: Any = None, **_: Any
    ) -> Any:
        # An invited colleague's username is their address in lower case.
        known = User.objects.filter(username=username).exists()
        return super().authenticate(request, username if known else str(username).lower(), password)

    def has_perm(self, user_obj: Any, perm: str, obj: Any = None) -> bool:
        usual = perm in _COLLEAGUES or (perm.startswith(_THEIR_APPS) and perm != SEE_ADDRESSES)
        is_researcher = user_obj.is_active and user_obj.is_staff
        return (is_researcher and usual) or super().has_perm(user_obj, perm, obj)


def set_sees_addresses(user: User, granted: bool) -> None:
    app, codename = SEE_ADDRESSES.split(".")
    permission = Permission.objects.get(content_type__app_label=app, codename=codename)
    (user.user_permissions.add if granted else user.user_permissions.remove)(permission)
