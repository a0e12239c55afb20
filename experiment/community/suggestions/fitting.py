"""Keeping the methods that suggest tags fitted to the import and everything since."""

from collections.abc import Sequence
from datetime import timedelta
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from django.db.models import Max
from django.utils import timezone

from experiment.catalogue.models import Dataset, Snapshot
from experiment.community import freezing, history
from experiment.community.models import Application, SuggestionSetup
from experiment.community.suggestions import field_guide
from experiment.jobs import queue
from experiment.jobs.models import Job
from experiment.statements import fetch, select
from experiment.workbench.pages import page_url
from seeding.errors import InputError
from seeding.progress import Progress, part_of, silent

if TYPE_CHECKING:
    from seeding.corpus import Corpus

# A fit is renewed after this many new applications, or this share of its own if that is more.
ENOUGH_NEW, ENOUGH_SHARE = 50, 0.01
CHECKED_EVERY = timedelta(days=1)  # for lesser changes
MOST_METHODS = 4
_FIT = Snapshot.Kind.FIT.value
# Adding 0 keeps SQLite off the indexes by data set, where it would read every row.
_NEW = f"SELECT COUNT(*) FROM {Application._meta.db_table} WHERE dataset_id + 0 = %s AND id > %s"


def setup_of(dataset_id: int) -> SuggestionSetup:
    if not (found := select(SuggestionSetup, "dataset_id = %s", dataset_id)):
        return SuggestionSetup.objects.get_or_create(dataset_id=dataset_id)[0]
    (setup,) = found
    setup.fit = next(iter(select(Snapshot, "id = %s", setup.fit_id)), None)
    return setup


def choices(dataset: Dataset) -> tuple[str, dict[str, str | None]]:
    """The default method, and for each method why the import cannot serve it, if it cannot."""
    corpus = dataset.imported_corpus()
    if corpus.summary.get("applications") == 0:  # it began with no tags, and has been frozen since
        corpus = dataset.latest_corpus()
    return _choices(corpus.digest)


@lru_cache(maxsize=32)
def _choices(digest: str) -> tuple[str, dict[str, str | None]]:
    from experiment.catalogue import store
    from seeding.recommend.live import default_method, live_posts
    from seeding.recommend.methods import METHODS

    posts = live_posts(store.open_corpus(Snapshot(digest=digest)))
    return default_method(posts), {name: one.objection(posts) for name, one in METHODS.items()}


def choose(dataset: Dataset, enabled: bool, methods: Sequence[str], owner: Any = None) -> None:
    """Switching off acts at once. Other choices act when their fit is ready."""
    if enabled and not 0 < len(methods) <= MOST_METHODS:
        raise InputError(f"Tick 1 to {MOST_METHODS} methods, or switch suggestions off.")
    _, objections = choices(dataset)
    if objection := next(filter(None, (objections[name] for name in methods)), None):
        raise InputError(objection)
    chosen = {"enabled": enabled, "methods": sorted(set(methods))}
    SuggestionSetup.objects.update_or_create(dataset=dataset, defaults=chosen)
    queue_fit(dataset, owner)


def fit(dataset: Dataset, progress: Progress = silent, afresh: bool = False) -> None:
    from experiment.catalogue import store
    from seeding import snapshot
    from seeding.recommend import live

    setup, started = setup_of(dataset.pk), timezone.now()
    if not setup.enabled or freezing.never_tagged(dataset):
        with store.lock(dataset):
            store.remove_unused(dataset.snapshots.filter(kind=_FIT))
        return
    row = SuggestionSetup.objects.filter(dataset=dataset)
    methods = setup.methods or [choices(dataset)[0]]
    wanted = {"methods": methods, "tagging": freezing.tagging_state(dataset)}
    wanted["fields"] = field_guide.state(dataset)
    if setup.fit and not afresh and wanted.items() <= setup.fit.summary.items():
        row.update(checked_at=started)
        return
    progress(0, "Gathering posts")
    newest = Application.objects.aggregate(id=Max("id", default=0))["id"]
    posts = live.live_posts(corpus := _corpus(dataset))
    fitted = live.fit_all(posts, methods, part_of(progress, 0.1, 0.9))
    live.Suggester(posts, fitted).warm_up()  # a fit that cannot answer fails here, not on a page
    if wanted["fields"]:
        fitted[field_guide.PART] = field_guide.guide(dataset, corpus, posts)
    summary = wanted | {"posts": len(posts), "applications": len(posts.tag), "newest": newest}
    with store.lock(dataset):
        fits = dataset.snapshots.filter(kind=_FIT)
        if fits.filter(created_at__gt=started).exists():
            return  # another worker began later and finished first
        with store.stored(snapshot.write_fit, posts, fitted) as digest:
            made = dataset.snapshots.create(
                kind=_FIT,
                digest=digest,
                basis=started.isoformat(),
                summary=summary,
                created_at=started,
            )
        row.update(fit=made, checked_at=started)
        store.remove_unused(fits.exclude(pk=made.pk))


def _corpus(dataset: Dataset) -> "Corpus":
    from experiment.catalogue import store
    from seeding.updating import with_applications

    corpus = store.open_corpus(dataset.imported_corpus())
    if freezing.tagging_state(dataset):
        log = history.applications_frame(dataset)
        if log.empty:
            raise InputError("No application is left to learn from. Show a hidden tag again.")
        if len(corpus.folksonomy) and log["time"][log["source"] == "import"].isna().all():
            # Or the few posts with times would displace the whole import.
            log = log.drop(columns="time")
        corpus = with_applications(corpus, log)
    return corpus


def fit_now(*, dataset: int, afresh: bool, progress: Progress) -> str:
    fit(found := Dataset.of_job(dataset), progress, afresh)
    return page_url(found, "suggestions")


def queue_fit(dataset: Dataset, owner: Any = None, afresh: bool = False) -> Job:
    title, subject = f"Fit suggestions in {dataset}", _subject(dataset)
    return queue.enqueue(
        fit_now, title=title, subject=subject, owner=owner, dataset=dataset.pk, afresh=afresh
    )


def latest_job(dataset: Dataset) -> Job | None:
    return queue.latest(fit_now, _subject(dataset))


def _subject(dataset: Dataset) -> str:
    return f"{dataset.subject}:suggestions"


def keep_fresh(setup: SuggestionSetup) -> None:
    """For whoever is about to use the fit. It costs no query while that is recent."""
    if setup.enabled and (not setup.fit or timezone.now() - setup.checked_at > CHECKED_EVERY):
        _ask_once(setup.dataset)


def keep_guided(setup: SuggestionSetup) -> None:
    """For whoever is about to suggest in fields, as WordNet may have come since the fit."""
    if setup.enabled and setup.fit and not field_guide.has_the_lexicon(setup.fit.summary["fields"]):
        _ask_once(setup.dataset)


def new_since(fit: Snapshot) -> int:
    return int(fetch(_NEW, fit.dataset_id, fit.summary["newest"])[0][0])


def enough_for(fit: Snapshot) -> int:
    return max(ENOUGH_NEW, int(ENOUGH_SHARE * fit.summary["applications"]))


def after_adding(dataset_id: int) -> None:
    fits = select(Snapshot, "dataset_id = %s AND kind = %s ORDER BY id", dataset_id, _FIT)
    if fits and new_since(fits[-1]) >= enough_for(fits[-1]):
        _ask_once(fits[-1].dataset)


def after_taking_away(dataset_id: int) -> None:
    """A withdrawal or a block waits for no threshold, nor for a fit that began before it."""
    if setup := SuggestionSetup.objects.filter(dataset=dataset_id, enabled=True).first():
        queue_fit(setup.dataset)


def _ask_once(dataset: Dataset) -> None:
    if not (queue.pending(fit_now, _subject(dataset)) or freezing.never_tagged(dataset)):
        queue_fit(dataset)
