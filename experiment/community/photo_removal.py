"""Removing a photo that was uploaded by mistake."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from experiment.catalogue import photo_files
from experiment.catalogue.models import Dataset, Item, Snapshot
from experiment.community import decisions
from experiment.community.models import Application, Removal, Showing, Vote
from experiment.community.suggestions import fitting
from experiment.workbench.pages import page_url
from seeding.gardening.proposals import Action, Change


def remove_photo(dataset: Dataset, photo: Item, owner: Any = None) -> str:
    """Its files always go. Gives what became of its item."""
    from experiment.catalogue import store
    from experiment.catalogue.photos.adding import note_change

    key, noun = photo_files.key_of(photo), dataset.noun
    outcome = f"Its {noun} keeps its tags."
    with store.lock(dataset):
        own = dataset.items.filter(external_id=key)  # none, if it was put on an imported item
        corpora = dataset.snapshots.filter(kind=Snapshot.Kind.CORPUS)
        frozen = own.exists() and any(key in store.open_corpus(c).folksonomy.items for c in corpora)
        photo_files.delete(dataset.pk, key)
        with transaction.atomic():
            dataset.items.filter(poster=photo.poster).update(poster="")
            if frozen:
                # Studies may still ask for its row.
                own.update(title="Removed photo")
                decisions.accept(dataset, [Change(Action.WEED_ITEM, key)], owner)
                outcome = (
                    f"As a snapshot holds its {noun}, that is weeded, and listed under Garden."
                )
            elif own.delete()[0]:
                for model in (Application, Removal, Showing, Vote):
                    model.objects.filter(dataset=dataset, item=key).delete()
                fitting.after_taking_away(dataset.pk)
                outcome = "So are any tags on it."
    note_change(dataset)
    return outcome


def removal_page(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    asked = request.POST.get("photo", "").replace("\0", "")
    if photo := photo_files.items_with_photos(dataset).filter(poster=asked).first():
        outcome = remove_photo(dataset, photo, request.user)
        messages.success(request, f"The picture “{photo.title}” is deleted. {outcome}")
    return redirect(page_url(dataset, "photos"))
