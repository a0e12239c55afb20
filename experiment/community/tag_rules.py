"""What a member may add to an item, however it arrives."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from experiment.catalogue.models import Dataset
from experiment.community.imported import import_of
from experiment.community.models import Application, FieldSetup, Retraction, Showing
from experiment.community.rulings import Rulings, rulings_of
from experiment.community.triples import Triple, of_posts
from seeding.errors import InputError

LONGEST_TAG = 100
MOST_TAGS = 75  # from one member on one item


def checked_tag(text: str, longest: int = LONGEST_TAG) -> str:
    from seeding.folksonomy import tidy_tag

    tag = tidy_tag(text)
    # The two joiners belong to ordinary Persian words and to emoji.
    visible = tag.replace("\u200c", "").replace("\u200d", "").strip()
    if not visible or not visible.isprintable() or len(tag) > longest:
        raise InputError(f"A tag needs 1 to {longest} visible characters.")
    return tag


def past_the_limit(dataset_id: int, wanted: Sequence[Triple]) -> list[Triple]:
    """Those that find no room, the earlier going first. Call it in the transaction that adds."""
    # On PostgreSQL, two requests at once would both see the last free place.
    list(Dataset.objects.filter(pk=dataset_id).select_for_update(no_key=True).values_list("pk"))
    rulings = rulings_of(dataset_id)
    held, refused = _held(dataset_id, wanted, rulings), []
    for member, item, key in wanted:
        if rulings.kept(key) in held[member, item] or len(held[member, item]) < MOST_TAGS:
            held[member, item].add(rulings.kept(key))
        else:
            refused.append((member, item, key))
    return refused


def unsuggested(dataset_id: int, wanted: Sequence[Triple]) -> list[Triple]:
    """Where only suggested tags are allowed: the new ones that were not shown to their member."""
    if not ((setup := FieldSetup.switched_on(dataset_id)) and setup.only_suggested):
        return []
    rulings = rulings_of(dataset_id)
    allowed = _held(dataset_id, wanted, rulings)
    for member, item, key in of_posts(Showing, dataset_id, wanted).values():
        allowed[member, item].add(rulings.kept(key))
    return [one for one in wanted if rulings.kept(one[2]) not in allowed[one[:2]]]


def check(dataset_id: int, wanted: Sequence[Triple], prompted: Collection[Triple] = ()) -> None:
    """Refuses the first that breaks a rule. What seeding asked for counts as suggested."""
    if refused := past_the_limit(dataset_id, wanted):
        raise Refused(refused[0], f"A member may give an item {MOST_TAGS} tags. Remove one first.")
    if refused := unsuggested(dataset_id, [one for one in wanted if one not in prompted]):
        raise Refused(refused[0], "Only suggested tags are allowed here. Choose among them.")


class Refused(InputError):
    def __init__(self, triple: Triple, message: str) -> None:
        super().__init__(message)
        self.triple = triple


def _held(
    dataset_id: int, wanted: Sequence[Triple], rulings: Rulings
) -> dict[tuple[str, str], set[str]]:
    """As the member sees them: a weeded tag, which they could not remove, takes no place."""
    applied_by = import_of(dataset_id).applied_by
    held = defaultdict(set, {pair: applied_by(*pair) for pair in {one[:2] for one in wanted}})
    for member, item, key in of_posts(Retraction, dataset_id, wanted).values():
        held[member, item].discard(key)
    for member, item, key in of_posts(Application, dataset_id, wanted).values():
        held[member, item].add(key)
    if not rulings.gone:
        return held
    return defaultdict(set, {pair: set(rulings.shown(keys)) for pair, keys in held.items()})
