from django.db import models

from experiment.catalogue.models import Dataset, Snapshot
from experiment.studies.models import Derived, Study


class Measured(models.Model):
    """A stored result, from which words and figures are drawn again each time it is shown."""

    inputs = models.JSONField()  # what it rests on; they change whenever the result would
    result = models.JSONField()

    class Meta:
        abstract = True


class Analysis(Measured, Derived):
    """A study's results as of some state of its answers."""

    finished_only = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = "analyses"

    def __str__(self) -> str:
        return f"Results of {self.study}"


class Export(Derived):
    """A study's latest export, kept as one zip file."""

    manifest = models.JSONField()
    size = models.PositiveBigIntegerField()
    sha256 = models.CharField(max_length=64)

    def __str__(self) -> str:
        return f"Export of {self.study}"

    @property
    def stored_name(self) -> str:
        return f"{self.study.folder}/{self.manifest['revision']}/export-{self.sha256}.zip"


class LastingEffect(Measured, Derived):
    """What a published study's tags did afterwards."""

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Lasting effect of {self.study}"


class Findings(Measured):
    """What one kind of report found in a snapshot."""

    corpus = models.ForeignKey(Snapshot, models.CASCADE, related_name="+", db_index=False)
    kind = models.CharField(max_length=40)
    parameters = models.JSONField()
    key = models.CharField(max_length=16)  # a hash of the parameters
    made_at = models.DateTimeField(auto_now=True)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["corpus", "kind", "key"], name="findings_once")
        ]

    def __str__(self) -> str:
        return f"{self.kind.capitalize()} of {self.corpus}"


class TagTable(models.Model):
    """A data set's tags, scored under a study's protocol or, without one, the default."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="+")
    study = models.ForeignKey(Study, models.CASCADE, null=True, related_name="+")
    inputs = models.JSONField(default=dict)  # empty until every row is written
    summary = models.JSONField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Tags of {self.dataset}"


class TagScore(models.Model):
    """One tag's scores and their ingredients. Null is undefined, or unknown."""

    table = models.ForeignKey(TagTable, models.CASCADE, related_name="rows", db_index=False)
    place = models.PositiveIntegerField()  # in the snapshot's vocabulary, so in order of text
    tag = models.TextField()
    key = models.TextField()
    unmet = models.TextField(blank=True)  # names of requirements; blank for a candidate

    applications = models.PositiveIntegerField()
    members = models.PositiveIntegerField(null=True)
    views = models.FloatField()
    clicks = models.FloatField()
    searches = models.FloatField()
    ups = models.FloatField()
    downs = models.FloatField()
    current = models.PositiveIntegerField()
    ideal = models.PositiveIntegerField(null=True)
    ideal_current = models.PositiveIntegerField(null=True)
    offerable = models.PositiveIntegerField(null=True)

    opportunity_gap = models.FloatField(null=True)
    potential = models.FloatField(null=True)
    hybrid = models.FloatField(null=True)
    # Among the candidates, from 1.
    opportunity_gap_rank = models.PositiveIntegerField(null=True)
    potential_rank = models.PositiveIntegerField(null=True)
    hybrid_rank = models.PositiveIntegerField(null=True)

    category = models.TextField(blank=True)  # WordNet's
    value = models.FloatField()  # the mean of the seven below
    popularity = models.FloatField(null=True)
    topicality = models.FloatField(null=True)
    uniqueness = models.FloatField(null=True)
    redundancy = models.FloatField(null=True)
    simplicity = models.FloatField(null=True)
    spelling = models.FloatField(null=True)
    recency = models.FloatField(null=True)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["table", "place"], name="tag_score_once")]

    def __str__(self) -> str:
        return self.tag


class TagItems(models.Model):
    """A tag's items, apart from its scores so that sorting those stays quick."""

    table = models.ForeignKey(TagTable, models.CASCADE, related_name="+", db_index=False)
    place = models.PositiveIntegerField()
    # Each a list of [id, relevance or null, applications].
    ideal = models.JSONField()
    current = models.JSONField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["table", "place"], name="tag_items_once")]

    def __str__(self) -> str:
        return f"Items of tag {self.place}"


class Judging(models.Model):
    """A finished study whose answers later estimates of relevance learn from."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="+")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Answers of {self.study}"
