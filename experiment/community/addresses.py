"""The site's addresses, which must carry any id and any tag."""

from functools import lru_cache
from urllib.parse import quote, quote_plus, unquote

from django.conf import settings
from django.urls import reverse
from django.utils.text import slugify

from experiment.catalogue.models import Dataset
from experiment.community.models import Site

# How a tag's link was offered: by the community's own use, or by seeding.
FOLLOWED, PROMPTED = "link", "seed"


class ItemId:
    """Servers decode %2F and browsers resolve `..`, so an id's escapes begin with a tilde."""

    regex = r"[\w~-]+"

    def to_url(self, item: object) -> str:
        return quote(str(item), safe="").replace("~", "%7E").replace(".", "%2E").replace("%", "~")

    def to_python(self, part: str) -> str:
        if "\0" in (item := unquote(part.replace("~", "%"))):
            raise ValueError("No id has a null character.")
        return item


def tag_url(site: Site, tag: str, via: str = "") -> str:
    """With `via`, opening it counts as a click."""
    return f"{_tag_page(site.slug)}?tag={quote_plus(tag)}" + (f"&via={via}" if via else "")


@lru_cache  # a page links to dozens of tags, and `reverse` is slow
def _tag_page(slug: str) -> str:
    return reverse("site_tag", args=[slug])


def home_url(site: Site) -> str:
    return settings.TAGSEED_URL + reverse("site_home", args=[site.slug])


def new_site(dataset: Dataset) -> Site:
    """Unsaved and switched off, with a free address taken from the data set's name."""
    slug = slugify(dataset.name)[:40] or "tags"
    if Site.objects.filter(slug=slug).exists():
        slug += f"-{dataset.pk}"
    return Site(dataset=dataset, slug=slug, title=dataset.name)
