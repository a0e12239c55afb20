"""What an estimate of relevance is made from, told without opening any of it."""

from hashlib import sha256
from importlib import import_module
from types import ModuleType

from django.conf import settings

from experiment.catalogue.models import Snapshot


def relevance_inputs(corpus: Snapshot) -> str:
    """Changes whenever a new estimate would, given the same protocol."""
    files = corpus.beside(Snapshot.Kind.JUDGEMENTS).values_list("digest", flat=True)
    answers = study_answers().state(corpus.dataset_id)
    inputs = corpus.digest, settings.TAGSEED_ENCODER, sorted(files), answers
    return sha256(repr(inputs).encode()).hexdigest()


def study_answers() -> ModuleType:
    # Named in the settings, since studies are built on the catalogue and not the reverse.
    return import_module(settings.STUDY_ANSWERS)
