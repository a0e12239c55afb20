"""A data set's logs, with a study's participants told from everyone else."""

from datetime import date, timedelta

import numpy as np
import pandas as pd

from experiment.catalogue.models import Dataset
from experiment.community import history
from experiment.community.models import Member
from experiment.studies.models import Study
from experiment.studies.models.people import keyed_hash
from experiment.studies.publishing import guest_id
from seeding.analysis.before_after import events_of
from seeding.progress import Progress

PARTICIPANT, OTHER, NOBODY = "participant", "other", ""
_DAYS_AT_ONCE = 60  # a large log is too big for memory until it is summed over members


class Participants:
    """Those who began a study or withdrew. Someone who never began saw no tag, and is not one."""

    def __init__(self, study: Study, dataset: Dataset) -> None:
        self.found: set[str] = set()
        began = list(study.participants.exclude(started_at=None).only("email", "member", "token"))
        self._ids = {one for person in began for one in (person.member, guest_id(person))}
        addresses = {person.email.lower() for person in began}
        # After a withdrawal, or the retention time, people are known only by hashes.
        involved = study.participants.exclude(started_at=None, withdrawn_at=None)
        erased = involved.values_list("erased", flat=True)
        self._erased = {digest for digests in erased for digest in digests.values()}
        signed_up = Member.objects.filter(site__in=[study.dataset_id, dataset.pk])
        for member, address in signed_up.values_list("external_id", "email"):
            if address.lower() in addresses or self._was_erased(address.lower()):
                self._ids.add(member)

    def roles(self, members: pd.Series) -> pd.Series:
        """Each id replaced by PARTICIPANT or OTHER, or left blank."""
        named = set(members.unique()) - {NOBODY}
        self.found |= {one for one in named if one in self._ids or self._was_erased(one)}
        roles = np.select([members.isin(self.found), members != NOBODY], [1, 2])
        kinds = pd.Index([NOBODY, PARTICIPANT, OTHER])
        return pd.Series(pd.Categorical.from_codes(roles, kinds), members.index)

    def _was_erased(self, identifier: str) -> bool:
        return bool(self._erased) and keyed_hash(identifier) in self._erased


def read_events(
    dataset: Dataset,
    applications: pd.DataFrame,
    participants: Participants,
    start: date,
    end: date,
    progress: Progress,
) -> pd.DataFrame:
    """Usage from `start` to the day before `end`, and all applications. `member` is a role."""
    parts, days = [], (end - start).days
    for offset in range(0, days, _DAYS_AT_ONCE):
        progress(offset / days, "Reading the logs")
        first = start + timedelta(offset)
        part = history.activity_frame(dataset, first, min(end, first + timedelta(_DAYS_AT_ONCE)))
        part["member"] = participants.roles(part["member"])
        by = list(history.FIELDS)
        parts.append(part.groupby(by, as_index=False, observed=True)[["count"]].sum())
    roles = participants.roles(applications["member"])
    return events_of(pd.concat(parts), applications.assign(member=roles))
