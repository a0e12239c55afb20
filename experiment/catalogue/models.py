import re
import zlib
from collections.abc import Iterable

from django.db import models
from django.utils import timezone

from experiment.naming import Named
from experiment.statements import marks, select


class Dataset(Named):
    CREATED_BY = "import_dataset"
    NOUN_LENGTH = 40

    layout = models.CharField(max_length=100)
    # What the release asks of researchers, and the line that credits it on public pages.
    terms = models.TextField(blank=True)
    credit = models.TextField(blank=True)
    noun = models.CharField(max_length=NOUN_LENGTH, default="movie")
    # Counts, entropies and what was skipped, as the import reported them.
    summary = models.JSONField(default=dict)
    imported_at = models.DateTimeField("imported", default=timezone.now)

    class Meta:
        verbose_name = "data set"
        ordering = ("-id",)

    def imported_corpus(self) -> "Snapshot":
        return self.snapshots.filter(kind=Snapshot.Kind.CORPUS).earliest("id")

    def latest_corpus(self) -> "Snapshot":
        return self.snapshots.filter(kind=Snapshot.Kind.CORPUS).latest("id")


class Snapshot(models.Model):
    """Points to arrays on disk that never change."""

    class Kind(models.TextChoices):
        CORPUS = "corpus"
        GENOME = "genome"
        EVENTS = "events"
        JUDGEMENTS = "judgements"
        CHECKS = "checks"  # judgements that no estimate may learn from
        VALUES = "values"  # the seven scores of each tag
        FIT = "fit"  # the posts and fitted recommenders that suggest tags live

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="snapshots")
    kind = models.CharField(max_length=10, choices=Kind)
    digest = models.CharField(max_length=64)
    # For an estimate, what it was made from; blank for what was imported.
    # A frozen corpus names the one before it, and an event log the hash of its file.
    basis = models.CharField(max_length=100, blank=True)
    summary = models.JSONField(default=dict)  # of a frozen corpus, an event log or judgements
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["dataset", "kind", "digest", "basis"], name="snapshot_once"
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.digest[:12]}"

    def beside(self, *kinds: str) -> "models.QuerySet[Snapshot]":
        """The same data set's snapshots of these kinds."""
        return Snapshot.objects.filter(dataset=self.dataset_id, kind__in=kinds)


class Deposit(models.Model):
    """Arrays that this database put in the storage, which another may share after a restore."""

    digest = models.CharField(max_length=64, primary_key=True)
    begun_at = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.digest[:12]


class WordNet(models.Model):
    """Points to the compiled WordNet, which all data sets share. There is at most one row."""

    digest = models.CharField(max_length=64)
    words = models.PositiveIntegerField()
    installed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"WordNet with {self.words:,} words"


class ItemManager(models.Manager["Item"]):
    def by_id(self, dataset: int, ids: Iterable[str]) -> dict[str, "Item"]:
        wanted = list(ids) or [""]
        where = f"dataset_id = %s AND external_id IN ({marks(len(wanted))})"
        return {one.external_id: one for one in select(Item, where, dataset, *wanted)}


class Item(models.Model):
    """What a tile shows. Items that cannot be shown truthfully have no row."""

    HUES, MOTIFS = 12, 5  # of generated covers, in the stylesheet
    PHOTOS = "/photos/"  # how the `poster` of an uploaded photo begins
    _HASH = re.compile(r"(?=.*\d)[0-9a-f-]{24,}", re.IGNORECASE)

    class Lookup(models.TextChoices):
        """What came of asking TMDB."""

        FOUND = "found", "Found"
        FOUND_BY_IMDB = "relinked", "Found by IMDb id, as the TMDB id was stale"
        MISMATCH = "mismatch", "Left alone, as TMDB gave another film"
        TELEVISION = "television", "Left alone, as TMDB lists it as television"
        UNKNOWN = "unknown", "Not on TMDB"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="items", db_index=False)
    external_id = models.TextField()
    title = models.TextField()
    year = models.TextField(blank=True)
    synopsis = models.TextField(blank=True)
    genres = models.TextField(blank=True)
    actors = models.TextField(blank=True)
    directors = models.TextField(blank=True)
    poster = models.TextField(blank=True)
    tags = models.JSONField(default=list)  # its most applied

    imdb = models.TextField(blank=True)  # digits, without the "tt"
    tmdb = models.TextField(blank=True)
    popularity = models.FloatField(default=0)
    lookup = models.CharField(max_length=10, choices=Lookup, blank=True)
    looked_up_at = models.DateTimeField(null=True, blank=True)
    lookup_faults = models.PositiveIntegerField(default=0)
    # For each detail that is now TMDB's, what the import had there.
    before_tmdb = models.JSONField(default=dict)

    objects = ItemManager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "external_id"], name="item_once")]

    def __str__(self) -> str:
        return f"{self.name} ({self.year})" if self.year else self.name

    @property
    def is_untitled(self) -> bool:
        """An id stands in for a missing title. It may be a good one, unless it is a hash."""
        return self.title == self.external_id and bool(self._HASH.fullmatch(self.title))

    @property
    def name(self) -> str:
        """What pages call it."""
        return f"Untitled {self.title[:8]}" if self.is_untitled else self.title

    @property
    def is_photo(self) -> bool:
        return self.poster.startswith(self.PHOTOS)

    @property
    def picture(self) -> str:
        """The address that cards and tiles show."""
        if self.poster[:5].lower() == "http:":  # pages load no image unencrypted
            return f"https:{self.poster[5:]}"
        return f"{self.poster}small.jpg" if self.is_photo else self.poster

    @property
    def cover(self) -> str:
        """Which generated cover stands in for the poster; the same on every page."""
        if self.is_photo:
            return "photo"
        if self.is_untitled:  # a drawn moon would be all there was to judge it by
            return "blank"
        draw = zlib.crc32(self.title.encode())
        return f"hue-{draw % self.HUES} motif-{draw % self.MOTIFS}"


class TmdbKey(models.Model):
    """A researcher's key, held only until the tiles are filled. Pages show a job's row, so the
    key is not among the job's arguments."""

    dataset = models.OneToOneField(Dataset, models.CASCADE, related_name="+")
    secret = models.TextField()  # encrypted
    faults_in_a_row = models.PositiveIntegerField(default=0)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"TMDB key for {self.dataset}"
