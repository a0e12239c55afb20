from experiment.studies.models.design import Condition, Question, SeedTag, Study
from experiment.studies.models.participation import Participant, Response, SeedSet, Tally, Task

__all__ = [
    "Condition",
    "Participant",
    "Question",
    "Response",
    "SeedSet",
    "SeedTag",
    "Study",
    "Tally",
    "Task",
]
