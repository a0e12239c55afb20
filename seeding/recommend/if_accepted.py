"""What suggestions would do to tagging efficiency if members accepted them: a simulation.

A member takes the top suggestions, as many as the tags that they really gave, and makes up a
short list with their own. So every method adds the same number of applications to the same items.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from seeding.folksonomy import NO_MEMBER, Folksonomy
from seeding.information import Additions, entropies
from seeding.recommend.base import NO_TAG
from seeding.recommend.posts import Posts
from seeding.recommend.splits import Split


class IfAccepted:
    def __init__(self, split: Split) -> None:
        self._test = split.test
        self._before = _known(split)
        self.efficiency = entropies(self._before).efficiency

    def effect(self, lists: NDArray[np.int32]) -> dict[str, Any]:
        test = self._test
        post, tag, suggested = accepted(lists, test)
        added = {
            "tag": np.array(test.tags, object)[tag],
            "item": np.array(test.items, object)[test.item[post]],
        }
        additions = Additions(self._before, pd.DataFrame(added))
        return {
            "gain": additions.gain(),
            "applications": len(tag),
            "suggested": suggested / len(tag),
            "tags": len(np.unique(tag)),
            "new_pairs": additions.new_pairs,
        }

    def observed(self) -> dict[str, Any]:
        """The effect of the tags that members really gave."""
        return self.effect(np.full((len(self._test), 1), NO_TAG, np.int32))


def accepted(
    lists: NDArray[np.int32], test: Posts
) -> tuple[NDArray[np.intp], NDArray[np.int32], int]:
    """The post and the tag of each application, and how many of them were suggested."""
    taken = (lists != NO_TAG) & (np.arange(lists.shape[1]) < test.sizes[:, None])
    post, tag, width = np.nonzero(taken)[0], lists[taken], len(test.tags)
    unsaid = ~np.isin(test.post * width + test.tag, post * width + tag)
    own_post, own_tag = test.post[unsaid], test.tag[unsaid]
    place = np.arange(len(own_post)) - np.searchsorted(own_post, own_post)
    typed = place < (test.sizes - taken.sum(axis=1))[own_post]
    return np.append(post, own_post[typed]), np.append(tag, own_tag[typed]), len(tag)


def _known(split: Split) -> Folksonomy:
    """The training posts, and whatever the test posts have typed already."""
    training = split.training
    tag, item = training.tag, training.item[training.post]
    if split.typed is not None:
        post, typed = split.typed.tocoo().coords
        tag, item = np.append(tag, typed), np.append(item, split.test.item[post])
    nobody, never = np.full(len(tag), NO_MEMBER, np.int32), np.full(len(tag), "NaT", "M8[s]")
    return Folksonomy(training.tags, training.items, [], tag, item, nobody, never)
