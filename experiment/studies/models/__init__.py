"""A study's `design`, its `people`, and their `participation`."""

from experiment.studies.models.design import Condition, Consent, Derived, Question, SeedTag, Study
from experiment.studies.models.participation import Lead, Response, SeedSet, Tally, Task
from experiment.studies.models.people import Participant, Suppression, Wave

__all__ = [
    "Condition",
    "Consent",
    "Derived",
    "Lead",
    "Participant",
    "Question",
    "Response",
    "SeedSet",
    "SeedTag",
    "Study",
    "Suppression",
    "Tally",
    "Task",
    "Wave",
]
