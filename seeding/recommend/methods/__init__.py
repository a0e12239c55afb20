"""Every recommender, by name. `popular.py` has the simplest."""

import re
from pkgutil import resolve_name

from seeding.errors import InputError
from seeding.recommend.base import Recommender
from seeding.recommend.methods.ngrams import with_window

# Module and class, in the order that researchers see them.
_LISTED = (
    "popular:MostPopular",
    "popular:MembersPopular",
    "popular:ItemsPopular",
    "popular:MixedPopular",
    "collaborative:CollaborativeFiltering",
    "lda:TopicModel",
    "pitf:TensorFactors",
    "folkrank:FolkRank",
    "girp:Girptm",
    "activation:BaseLevel",
    "activation:BaseLevelInContext",
    "activation:ActR",
    "hashtags:MembersRecent",
    "hashtags:IndividualLevel",
    "hashtags:SocialPopular",
    "hashtags:SocialRecent",
    "hashtags:SocialLevel",
    "hashtags:IndividualAndSocialLevel",
    "content:SimilarityRank",
    "content:TemporalContent",
    "content:LevelsAndContent",
    "ngrams:Bigram",
    "ngrams:Trigram",
    "ngrams:Ngram",
    "vote_and_sum:Vote",
    "vote_and_sum:Sum",
    "vote_and_sum:VotePlus",
    "vote_and_sum:SumPlus",
    "learned.method:Learned",
)
METHODS: dict[str, type[Recommender]] = {
    method.name: method for method in (resolve_name(f"{__name__}.{path}") for path in _LISTED)
}


def method_named(name: str) -> type[Recommender]:
    key = name.strip().lower().replace("_", "-")
    if method := METHODS.get(key):
        return method
    if window := re.fullmatch(r"ngram-([0-9]{1,9})", key):
        return with_window(int(window[1]))
    raise InputError(f"There is no method called {name}. Choose among {', '.join(METHODS)}.")
