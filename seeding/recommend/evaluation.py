"""Fitting methods on one split, and comparing those that were asked the same questions."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seeding.errors import InputError
from seeding.progress import Progress, part_of, silent
from seeding.recommend.base import Need, Recommender, lacking
from seeding.recommend.bootstrap import MEASURES, RESAMPLES, ranked
from seeding.recommend.if_accepted import IfAccepted
from seeding.recommend.measures import hits_of
from seeding.recommend.methods import METHODS, method_named
from seeding.recommend.methods.similar_texts import retweets
from seeding.recommend.posts import Posts
from seeding.recommend.splits import Split, half_typed, hold_out, tied_posts

Method = type[Recommender]

WHOLE, ORIGINALS, COMPLETION = "whole", "originals", "completion"


@dataclass(frozen=True, eq=False)
class Run:
    lists: NDArray[np.int32]
    seconds: float  # of CPU, to fit and predict


class Evaluation:
    def __init__(self, posts: Posts, validation: bool = False, seed: int = 0) -> None:
        """With `validation`, the test posts are set aside and the rest is split again."""
        training, test = hold_out(posts, seed)
        if validation:
            training, test = hold_out(training, seed)
        if not len(test):
            times = "three" if validation else "two"
            needed = f"a member with {times} posts" if posts.members else "more tagged items"
            raise InputError(f"There is no post to test on: that needs {needed}.")
        self.whole = Split(training, test)
        self.completion = half_typed(training, test)
        self.validation, self.seed = validation, seed

    @cached_property
    def originals(self) -> NDArray[np.intp]:
        """The test posts that are not retweets, whose text would lead straight to the answer."""
        return np.flatnonzero(~retweets(self.whole.test))

    def objection(self, method: Method) -> str | None:
        if objection := method.objection(self.whole.training):
            return objection
        if method.completes and not len(self.completion.test):
            return f"{method.name} needs test posts of two or more tags, and there are none."
        if Need.TEXT in method.needs and not len(self.originals):
            return f"{method.name} needs test posts that are not retweets, and there are none."
        return None

    def split_for(self, method: Method) -> Split:
        return self.completion if method.completes else self.whole

    def facts(self) -> dict[str, Any]:
        training, test = self.whole.training, self.whole.test
        timed = Need.TIMES not in lacking(training)
        return {
            "split": "validation" if self.validation else "test",
            "by_member": bool(test.members),
            "timed": timed,
            "seed": self.seed,
            "training_posts": len(training),
            "held_out": len(test),
            "tied_posts": tied_posts(training, test) if timed else 0,
            "on_unseen_items": int((~np.isin(test.item, training.item)).sum()),
            "retweets": len(test) - len(self.originals),
        }

    def run(self, method: Method, progress: Progress = silent) -> Run:
        split = self.split_for(method)
        # A copy has none of the counts that earlier methods cached, so each pays for its own.
        split = replace(split, training=replace(split.training))
        start, lists = time.process_time(), []
        progress(0, f"Fitting {method.title}")
        fitted = method.fit(split.training, self.seed, part_of(progress, 0, 0.8))
        for share, batch in split.batches():
            progress(0.8 + 0.2 * share, f"Testing {method.title}")
            lists.append(fitted.suggest(batch.queries))
        return Run(np.concatenate(lists), time.process_time() - start)

    def of(self, names: Sequence[str] = (), progress: Progress = silent) -> dict[str, Any]:
        """A method that is named must be able to run. With no names, all run that can."""
        methods = list(dict.fromkeys(map(method_named, names))) or list(METHODS.values())
        objections = {method: why for method in methods if (why := self.objection(method))}
        if names and objections:
            raise InputError(" ".join([*objections.values(), "Choose other methods."]))
        methods = [method for method in methods if method not in objections]
        runs, share = {}, 0.95 / len(methods)
        for done, method in enumerate(methods):
            runs[method] = self.run(method, part_of(progress, done * share, (done + 1) * share))
        progress(0.95, "Comparing the methods")
        comparisons = self._comparisons(runs)
        # Backwards, so that a method in two comparisons is given by the first.
        own = {row["method"]: _brief(row, one) for one in comparisons[::-1] for row in one["rows"]}
        return self.facts() | {
            "test_posts": comparisons[0]["test_posts"],
            "methods": {method.name: own[method.name] for method in methods},
            "comparisons": comparisons,
            "left_out": list(objections.values()),
            "resamples": RESAMPLES,
        }

    def _comparisons(self, runs: dict[Method, Run]) -> list[dict[str, Any]]:
        """Within each, every method has the same test posts."""
        whole = {method: run for method, run in runs.items() if not method.completes}
        completing = {method: run for method, run in runs.items() if method.completes}
        textless = {method: run for method, run in whole.items() if Need.TEXT not in method.needs}
        groups = [(WHOLE, self.whole, whole), (COMPLETION, self.completion, completing)]
        if len(textless) < len(whole) and len(kept := self.originals) < len(self.whole.test):
            cut = {method: replace(run, lists=run.lists[kept]) for method, run in whole.items()}
            groups[:1] = (WHOLE, self.whole, textless), (ORIGINALS, self.whole.select(kept), cut)
        return [self._compare(name, split, own) for name, split, own in groups if own]

    def _compare(self, name: str, split: Split, runs: dict[Method, Run]) -> dict[str, Any]:
        acceptance = IfAccepted(split)
        hits = {method.name: hits_of(run.lists, split.test) for method, run in runs.items()}
        more = {
            method.name: {
                "title": method.title,
                "seconds": run.seconds,
                "if_accepted": acceptance.effect(run.lists),
            }
            for method, run in runs.items()
        }
        return {
            "name": name,
            "test_posts": len(split.test),
            "rows": [row | more[row["method"]] for row in ranked(hits, self.seed)],
            "efficiency": acceptance.efficiency,
            "observed": acceptance.observed(),
        }


def _brief(row: dict[str, Any], comparison: dict[str, Any]) -> dict[str, Any]:
    where = {"comparison": comparison["name"], "test_posts": comparison["test_posts"]}
    return {key: row[key] for key in (*MEASURES, "seconds")} | where
