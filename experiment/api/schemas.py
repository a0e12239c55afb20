"""What the API takes and gives. Plain pydantic models: ninja's own wrap every field's look-up."""

import re
from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal, Self

from django.utils import timezone
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)

from experiment.community.models import Activity
from experiment.community.models import Field as TagField
from experiment.community.suggestions.tag_box import SHOWN
from experiment.community.tag_rules import checked_tag
from seeding.errors import InputError
from seeding.folksonomy import EARLIEST_TIME, tidy_tag
from seeding.strategies import STRATEGY_LABELS

MOST_ENTRIES = 10_000
_LONGEST = 200
_EARLIEST = EARLIEST_TIME.item().replace(tzinfo=UTC)
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def _refuse_controls(text: str) -> str:
    if _CONTROLS.search(text):
        raise ValueError("Remove line breaks and other control characters")
    return text


def _visible(text: str) -> str:
    try:
        return checked_tag(text, _LONGEST)
    except InputError as error:
        raise ValueError(str(error).removesuffix(".")) from error


def _plausible(time: datetime) -> datetime:
    time = time if time.tzinfo else time.replace(tzinfo=UTC)
    if not _EARLIEST <= time <= timezone.now() + timedelta(days=1):
        raise ValueError(f"Give a time from {_EARLIEST.year} on, and at most a day ahead")
    return time.astimezone(UTC)


def _strategy(name: str) -> str:
    if name not in STRATEGY_LABELS:
        raise ValueError(f"Choose from: {', '.join(STRATEGY_LABELS)}")
    return name


OptionalId = Annotated[
    str,
    StringConstraints(strip_whitespace=True, max_length=_LONGEST),
    AfterValidator(_refuse_controls),
]
Id = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=_LONGEST),
    AfterValidator(_refuse_controls),
]
Tag = Annotated[Id, AfterValidator(tidy_tag), Field(examples=["film noir"])]
# Not for removing or skipping, which must reach whatever an import holds.
VisibleTag = Annotated[Tag, AfterValidator(_visible)]
Time = Annotated[
    datetime,
    AfterValidator(_plausible),
    Field(description="ISO 8601, UTC unless it says otherwise; or seconds since 1970"),
]
Strategy = Annotated[
    str, AfterValidator(_strategy), Field(json_schema_extra={"enum": [*STRATEGY_LABELS]})
]


class Sent(BaseModel):
    # A misspelt field would otherwise be dropped in silence. Many sites' ids are numbers.
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Event(Sent):
    tag: VisibleTag
    event: Activity.Kind
    time: Time
    member: OptionalId | None = None
    count: int = Field(1, ge=1, le=10**9)
    prompted: bool = Field(False, description="Seeding put the tag there, so count it apart")


class Removal(Sent):
    member: Id
    item: Id
    tag: Tag


class NewApplication(Removal):
    tag: VisibleTag
    field: TagField | None = Field(None, description="Sending a tag again moves it here")
    time: Time | None = None
    prompted: bool = Field(False, description="Seeding asked for it, as in an answer to a task")
    suggested: bool = Field(False, description="The member accepted it from `suggestions`")

    @model_validator(mode="after")
    def _one_cause(self) -> Self:
        if self.prompted and self.suggested:
            raise ValueError("Set either prompted or suggested")
        return self


class Batch(Sent):
    batch: Annotated[
        str, StringConstraints(min_length=1, max_length=100), AfterValidator(_refuse_controls)
    ] = Field(description="Your id for this batch. Keep it when you retry.")


class Events(Batch):
    events: list[Event] = Field(max_length=MOST_ENTRIES)


class Applications(Batch):
    applications: list[NewApplication] = Field(max_length=MOST_ENTRIES)


class Removals(Batch):
    applications: list[Removal] = Field(max_length=MOST_ENTRIES)


class TagBox(Sent):
    member: Id
    item: Id
    typed: list[Tag] = Field([], max_length=200, description="Entered so far, in order")
    field: TagField | None = Field(None, description="To suggest for, if fields are switched on")
    prefix: OptionalId = Field("", description="A partly typed tag to complete; never recorded")
    count: int = Field(SHOWN, ge=1, le=20)
    shown: bool = Field(True, description="False if no person will see them, as in a prefetch")


class SeedTagsWanted(BaseModel):
    strategy: Strategy = "hybrid"
    top: int = Field(20, ge=1, le=100)
    member: OptionalId = Field("", description="Whom to personalize for")


class TasksWanted(BaseModel):
    member: Id
    strategy: Strategy = "personalized"
    count: int = Field(1, ge=1, le=20)
    skip: list[Tag] = Field([], max_length=200, description="Tags that the member has passed over")


class SearchWanted(BaseModel):
    primary: OptionalId = ""
    secondary: OptionalId = ""
    action: OptionalId = ""
    colour: OptionalId = ""
    count: int = Field(24, ge=1, le=100)
    skip: int = Field(0, ge=0, le=10_000)


class SimilarWanted(BaseModel):
    item: Id
    count: int = Field(6, ge=1, le=100)


class PageWanted(BaseModel):
    after: int = Field(0, ge=0, lt=2**63, description="The last page's `next`")
    limit: int = Field(1000, ge=1, le=MOST_ENTRIES)


class Receipt(BaseModel):
    batch: str
    repeated: bool = Field(description="It came before, and these are that time's figures")
    entries: int
    counted: int = Field(description="Events counted, or applications added or taken back")


class Caveat(BaseModel):
    of: str
    kind: Literal["estimated", "simulated", "gardened"]
    note: str


class Offer(BaseModel):
    item: str
    title: str
    relevance: float


class SeedTag(BaseModel):
    tag: str
    score: float
    filled: bool = Field(description="It fills a list that the strategy's own rule left short")
    items: list[Offer] = Field(description="A page of items that fit the tag and lack it")


class Suggestions(BaseModel):
    strategy: str
    snapshot_at: datetime = Field(description="When the data behind the scores was frozen")
    provenance: list[Caveat] = Field(description="What was estimated or simulated")
    notes: list[str]


class SeedTags(Suggestions):
    tags: list[SeedTag]


class Tasks(Suggestions):
    tasks: list[SeedTag]


class SuggestedTags(BaseModel):
    tags: list[str] = Field(description="Best first")
    state: Literal["ready", "fitting", "off"]
    method: str | None = Field(description="This member's; null unless ready")
    provenance: list[Caveat] = Field(description="Whether the tags learned from were simulated")


class Match(BaseModel):
    item: str
    title: str
    jaccard: float
    tags: dict[str, list[str]] = Field(description="Those a search found it by, with their fields")


class Matches(BaseModel):
    items: list[Match] = Field(description="Best first")


class Found(Matches):
    total: int
    synonyms: dict[str, list[str]] | None = Field(description="Those used; null without WordNet")


class Study(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: int
    name: str
    simulated: bool
    published_at: datetime | None
    revision: int = Field(description="Rises with each withdrawal or exclusion")


class Studies(BaseModel):
    studies: list[Study]


class PublishedApplication(BaseModel):
    member: str | None = Field(description="Null unless the key's maker may see addresses")
    item: str
    tag: str
    field: str = Field(description="Blank for a free tag")
    time: datetime


class Published(BaseModel):
    study: Study
    total: int
    applications: list[PublishedApplication]
    next: int | None = Field(description="Pass as `after`; null on the last page")


class KeyDetails(BaseModel):
    name: str
    dataset: str
    scopes: list[str]
    fields: dict[str, str] = Field(description="Their names; empty unless they are switched on")


class Fault(BaseModel):
    where: str = Field(examples=["events[3].time"])
    message: str


class Problem(BaseModel):
    detail: str
    errors: list[Fault] = []
