"""Completing a post from the tags that share items with those typed so far."""

from typing import ClassVar

from scipy import sparse

from seeding.cooccurrence import SUM, SUM_PLUS, VOTE, VOTE_PLUS, Merging, conditional
from seeding.recommend.base import Recommender
from seeding.recommend.queries import Queries


class Collective(Recommender):
    completes = True
    merging: ClassVar[Merging]

    def scores(self, queries: Queries) -> sparse.csr_array:
        merging = self.merging.scaled_to(self.posts.together.tagged_items)
        return self.posts.together.merged(queries.typed, conditional, merging)


class Vote(Collective):
    name, title, merging = "vote", "Vote", VOTE
    summary = "Each typed tag votes for the ten tags that share the most items with it."


class Sum(Collective):
    name, title, merging = "sum", "Sum", SUM
    summary = "Like Vote, but a vote weighs the share of the typed tag's items that have the tag."


class VotePlus(Collective):
    name, title, merging = "vote-plus", "Vote+", VOTE_PLUS
    summary = "Vote, favouring close neighbours and tags that are neither rare nor everywhere."


class SumPlus(Collective):
    name, title, merging = "sum-plus", "Sum+", SUM_PLUS
    summary = "Sum, favouring close neighbours and tags that are neither rare nor everywhere."
