"""A merge or weeding that the researcher types."""

from typing import Any

from django import forms

from experiment.catalogue.models import Dataset
from experiment.community import decisions
from experiment.community.models import Application, Decision
from seeding.errors import InputError
from seeding.gardening.proposals import Action, Change


class OwnChangeForm(forms.Form):
    tags = forms.CharField(
        widget=forms.Textarea({"rows": 4}),
        max_length=50_000,
        help_text="One on each line. Capitals do not matter.",
    )
    into = forms.CharField(
        label="Merge into",
        required=False,
        max_length=200,
        help_text="The tag to keep. One that nobody has applied gives them a new name.",
    )


def change_tags(
    dataset: Dataset, tags: list[str], into: str, weed: bool, owner: Any
) -> list[Decision]:
    from experiment.catalogue import store
    from seeding.folksonomy import tag_key

    if weed and into:
        raise InputError("To weed these tags, leave “Merge into” empty.")
    if not (weed or into):
        raise InputError("Name the tag to keep, under “Merge into”.")
    keys = [key for key in dict.fromkeys(map(tag_key, tags)) if key]
    # Someone who lists a whole group of spellings includes the one to keep.
    keys = [key for key in keys if key != tag_key(into)] or keys
    known = {
        *store.open_corpus(dataset.imported_corpus()).folksonomy.keys,
        *Application.objects.filter(dataset=dataset, key__in=keys).values_list("key", flat=True),
        *decisions.decisions_of(dataset).values_list("into", flat=True),
    }
    if unknown := [f"“{key[:60]}”" for key in keys if key not in known]:
        raise InputError(
            f"Nobody has applied {', '.join(unknown[:5])}{' and others' * (len(unknown) > 5)}, so "
            "nothing changed. Check the spelling, and put each tag on a line of its own."
        )
    action = Action.WEED_TAG if weed else Action.MERGE
    return decisions.accept(dataset, [Change(action, key, into) for key in keys], owner)
