"""The part of a fit that steers tags to fields, so that no page has to ask WordNet."""

from hashlib import sha256
from typing import TYPE_CHECKING

from django.db.models import Count

from experiment.catalogue import wordnet
from experiment.catalogue.models import Dataset
from experiment.community import history
from experiment.community.models import Application, Field, FieldSetup
from experiment.community.rulings import rulings_of

if TYPE_CHECKING:
    from seeding.corpus import Corpus
    from seeding.recommend.base import Fitted
    from seeding.recommend.posts import Posts

PART = "fields"  # its name among the fitted methods


def state(dataset: Dataset) -> str:
    """It changes when a guide would, though no application was added. Blank without fields."""
    if not FieldSetup.switched_on(dataset.pk):
        return ""
    return f"{wordnet.installed()}:{sha256(repr(_placed(dataset)).encode()).hexdigest()}"


def has_the_lexicon(fitted_state: str) -> bool:
    return fitted_state.startswith(f"{wordnet.installed()}:")


def guide(dataset: Dataset, corpus: "Corpus", posts: "Posts") -> "Fitted":
    from seeding.structured.steering import guide_for

    kept = rulings_of(dataset.pk).kept
    placed = [(kept(key), Field.values.index(field), n) for key, field, n in _placed(dataset)]
    return guide_for(posts, corpus, wordnet.lexicon(), placed)


def _placed(dataset: Dataset) -> list[tuple[str, str, int]]:
    """Members, not applications, so that one keen member cannot steer everyone."""
    rows = Application.objects.filter(dataset=dataset).exclude(field="")
    rows = rows.exclude(member__in=history.blocked_members(dataset))
    counts = rows.values_list("key", "field").annotate(Count("member", distinct=True))
    return sorted(counts)
