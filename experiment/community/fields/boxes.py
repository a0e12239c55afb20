"""What to suggest in each field, on the site and through the API."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from experiment.community.browsing import ShownTag
from experiment.community.fields.setup import kinds_of
from experiment.community.models import Field, FieldSetup
from experiment.community.suggestions import fitting
from experiment.community.suggestions.tag_box import SHOWN, TagBox

if TYPE_CHECKING:
    from seeding.recommend.live import Suggestion
    from seeding.structured.suggesting import Form

_LATEST = 500  # applications since the fit, which steer without waiting for the next


@dataclass
class FieldBoxes:
    """One member's four, on one item."""

    box: TagBox
    setup: FieldSetup
    title: str = ""

    def suggest(
        self, fields: Sequence[str], count: int | None = None, channel: str | None = None
    ) -> dict[str, list[ShownTag]]:
        """With a channel, they are recorded as shown there."""
        # Those who may type nothing need more to choose from.
        count = count or SHOWN * (2 if self.setup.only_suggested else 1)
        found: dict[str, list[Suggestion]] = {}
        earlier: set[str] = set()
        for field, ranked in self._ranked().items():
            # Or both object fields would be filled up with the same tags.
            fresh = (
                one for one in ranked if one.basis in ("item", "method") or one.key not in earlier
            )
            found[field] = list(islice(fresh, count))
            earlier.update(one.key for one in found[field])
        found = {field: found[field] for field in fields}
        if channel:
            self.box.record(found, channel, self.method, self.method)
        keys = [one.key for some in found.values() for one in some]
        spelt = {tag.key: tag for tag in self.box.shelf.spelt((key, 0) for key in keys)}
        return {field: [spelt[one.key] for one in some] for field, some in found.items()}

    def complete(self, field: str, start: str, count: int) -> list[ShownTag]:
        return self.box.complete(start, count, self._ranked()[field])

    @property
    def method(self) -> str:
        return f"fields-{self.setup.merging}"

    def _ranked(self) -> dict[str, Iterator["Suggestion"]]:
        from seeding.recommend.live import Moment
        from seeding.structured import suggesting

        box, fit = self.box, self.box.fit
        if box.item in box.shelf.rulings.items or not (
            box.setup.enabled or self.setup.only_suggested
        ):
            return {field: iter(()) for field in Field.values}
        fitting.keep_guided(box.setup)
        if fit and fit.fields:
            moment, newest = box.moment(fit.snapshot), fit.snapshot.summary["newest"]
        else:
            tags, newest = box.shelf.tags_on(box.item), 0
            moment = Moment(box.member, box.item, 0, tags, box.own)
        rankings = suggesting.ranked(fit.fields if fit else None, moment, self._form(newest))
        return dict(zip(Field.values, map(box.offerable, rankings), strict=True))

    def _form(self, newest: int) -> "Form":
        from seeding.folksonomy import tag_key
        from seeding.structured.suggesting import Form

        shelf, columns = self.box.shelf, ("key", "field", "member")
        here = shelf.applications.filter(item=self.box.item).exclude(field="")
        latest, kept = shelf.applications_after(newest).exclude(field=""), shelf.rulings.kept
        by_key: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for key, field, member in (
            *latest.values_list(*columns)[:_LATEST],
            *here.values_list(*columns),
        ):
            by_key[kept(key)][field].add(member)
        users = {key: set().union(*by_field.values()) for key, by_field in by_key.items()}
        # As in a fit, a tag that only one other member uses is theirs.
        recent = [key for key, who in users.items() if len(who) > 1 or self.box.member in who]
        return Form(
            kinds=list(kinds_of(self.setup).values()),
            starters=[
                [kept(tag_key(t)) for t in self.setup.starters.get(f, ())] for f in Field.values
            ],
            merging=self.setup.merging,
            title=re.findall(r"\b[^\W\d]{3,}\b", tag_key(self.title)),
            placed={key: [len(who[f]) for f in Field.values] for key, who in by_key.items()},
            recent=recent,
        )
