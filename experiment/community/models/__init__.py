"""What happens to a data set after its import, on our site or on one connected by the API.

Items and members are named by their ids in the data set, and tags by `tag_key`.
"""

from experiment.community.models.fields import Field, FieldSetup
from experiment.community.models.gardening import Decision
from experiment.community.models.members import Member, SignInLink, Site
from experiment.community.models.suggestions import Showing, SuggestionSetup
from experiment.community.models.tagging import Application, HiddenTag, Removal, Retraction, Vote
from experiment.community.models.trials import Trial, TrialAnswer, TrialPair, TrialTag
from experiment.community.models.usage import Activity

__all__ = [
    "Activity",
    "Application",
    "Decision",
    "Field",
    "FieldSetup",
    "HiddenTag",
    "Member",
    "Removal",
    "Retraction",
    "Showing",
    "SignInLink",
    "Site",
    "SuggestionSetup",
    "Trial",
    "TrialAnswer",
    "TrialPair",
    "TrialTag",
    "Vote",
]
