"""Each web process opens a fit on a thread, and answers from the one before until it is open."""

import logging
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from threading import Lock
from typing import TYPE_CHECKING

from experiment.catalogue.models import Snapshot
from experiment.community.suggestions.field_guide import PART
from experiment.storage.base import StorageError

if TYPE_CHECKING:
    from seeding.recommend.live import Suggester
    from seeding.structured.suggesting import FieldSuggester

logger = logging.getLogger(__name__)

PATIENCE = 0.25  # seconds, for the one request that finds a process with nothing open


@dataclass(frozen=True)
class OpenFit:
    snapshot: Snapshot
    suggester: "Suggester"
    fields: "FieldSuggester | None" = None


_opener, _lock = ThreadPoolExecutor(1, "fits"), Lock()
_asked: dict[int, tuple[str, Future[None]]] = {}  # by data set, with the fit's basis
_open: dict[int, OpenFit] = {}


def opened(fit: Snapshot, patience: float = 0) -> OpenFit | None:
    """This fit if it is open, or else the one before, if any."""
    dataset = fit.dataset_id
    with _lock:
        if first := dataset not in _asked or _asked[dataset][0] != fit.basis:
            _asked[dataset] = fit.basis, _opener.submit(_read, fit)
        reading = _asked[dataset][1]
    if first and dataset not in _open:
        wait([reading], max(patience, PATIENCE))
    return _open.get(dataset)


def close(dataset_id: int) -> None:
    with _lock:
        _asked.pop(dataset_id, None)
        _open.pop(dataset_id, None)


def _read(fit: Snapshot) -> None:
    from experiment.catalogue import store
    from seeding import snapshot
    from seeding.recommend.live import Suggester
    from seeding.structured.suggesting import FieldSuggester

    try:
        posts, fitted = snapshot.read_fit(store.folder_of(fit.digest))
        guide = fitted.pop(PART, None)
        suggester = Suggester(posts, fitted)
        suggester.warm_up()
        fields = FieldSuggester(suggester, guide) if guide else None
        _open[fit.dataset_id] = OpenFit(fit, suggester, fields)
    except StorageError as error:
        logger.warning("A fit could not be fetched: %s", error)
        with _lock:
            _asked.pop(fit.dataset_id, None)  # so that the next request tries again
    except Exception:
        _open.pop(fit.dataset_id, None)
        logger.exception("A fit could not be opened. Refit it in the data set's Suggestions tab")
