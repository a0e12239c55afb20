"""The one WordNet that all data sets share: installing it, and opening it."""

import tempfile
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings
from django.utils import timezone

from experiment.catalogue.models import WordNet
from seeding.progress import Progress, part_of, silent

if TYPE_CHECKING:
    from seeding.structured.lexicon import Lexicon


def installed() -> str:
    """Its digest; blank until it is installed."""
    return WordNet.objects.values_list("digest", flat=True).first() or ""


def lexicon() -> "Lexicon | None":
    """None until WordNet is installed. Costs one query, so ask once for each request."""
    return _open(digest) if (digest := installed()) else None


@lru_cache(maxsize=1)
def _open(digest: str) -> "Lexicon":
    from experiment.catalogue import store
    from seeding import snapshot

    return snapshot.read_lexicon(store.folder_of(digest))


def install_job(*, source: str, progress: Progress) -> None:
    install(source, progress)


def install(source: str = "", progress: Progress = silent) -> WordNet:
    """From a folder or an archive or, without one, from Princeton's download."""
    from experiment.catalogue import store
    from seeding import snapshot
    from seeding.readers.releases import download
    from seeding.structured.wordnet import ARCHIVE, PRINCETON, compile_wordnet, is_packed

    with tempfile.TemporaryDirectory() as scratch:
        if source:
            path = Path(source).expanduser()
        else:
            server, fetching = settings.TAGSEED_DOWNLOAD_URL or PRINCETON, part_of(progress, 0, 0.5)
            path = download("WordNet", server, ARCHIVE, Path(scratch), fetching, is_packed)
        compiled = compile_wordnet(path, part_of(progress, 0.5, 1))
    # An earlier one's arrays stay for a day, as running processes may be reading them.
    with store.stored(snapshot.write_lexicon, compiled.arrays, compiled.licence) as digest:
        kept = {"digest": digest, "words": compiled.words, "installed_at": timezone.now()}
        return WordNet.objects.update_or_create(pk=1, defaults=kept)[0]
