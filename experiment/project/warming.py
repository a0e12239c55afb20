"""Loading a site before its first visitor comes, as that takes seconds in each web process.

Nothing is loaded until a data set has a site or an API key, so a server of studies stays small.
"""

import gc
import logging
import threading
import time
from importlib import import_module

from django.db import Error, connection
from django.db.models import Q
from django.template.loader import get_template

from experiment.api.models import Key
from experiment.catalogue.models import Dataset
from experiment.community import activity
from experiment.community.browsing import Shelf
from experiment.community.models import Site
from experiment.community.suggestions import fitting, open_fits

logger = logging.getLogger(__name__)

CHECK_SECONDS = 5
_PATIENCE_SECONDS = 20  # at start-up; whatever takes longer loads beside the first requests


def start() -> None:
    """Load what is live now, and go on looking for sites that are switched on later."""
    begun = threading.Event()
    threading.Thread(target=_keep_warm, args=[begun], name="warming", daemon=True).start()
    begun.wait(_PATIENCE_SECONDS)


def _keep_warm(begun: threading.Event) -> None:
    warm: set[object] = set()
    while True:
        try:
            warm = warm_up(warm)
        except Error:  # requests report an outage, and the next round connects afresh
            connection.close()
        if warm and not begun.is_set():
            gc.freeze()  # or each full collection would hold up a page to scan the libraries
        begun.set()
        time.sleep(CHECK_SECONDS)


def warm_up(already: set[object]) -> set[object]:
    """Load each live data set that is new or has changed. Gives `already` for the next call."""
    sites = Site.objects.filter(enabled=True).values("dataset")
    keyed = set(Key.objects.filter(revoked_at=None).values_list("dataset", flat=True))
    if keyed:
        import_module("experiment.api.endpoints")
    live = {
        (one.pk, one.summary.get("frozen_at"), one.summary.get("photos_at")): one
        for one in Dataset.objects.filter(Q(pk__in=sites) | Q(pk__in=keyed))
    }
    for state in live.keys() - already:
        try:
            _load(live[state])
        except Exception:  # not tried again here, but by its first page
            logger.exception("A site could not be loaded ahead of its visitors")
    return set(live)


def _load(dataset: Dataset) -> None:
    from experiment.community.searching.index import searchable

    shelf = Shelf(dataset)
    next(shelf.tags(), None)  # which ranks them
    searchable(shelf)
    if (setup := fitting.setup_of(dataset.pk)).enabled and setup.fit:
        open_fits.opened(setup.fit, patience=_PATIENCE_SECONDS)
    activity.is_crawler("Mozilla")  # which compiles its patterns
    for page in ("base", "home", "item"):
        get_template(f"community/{page}.html")
