"""The strategies written a second time, with sets and loops, to check the arrays against."""

from collections import Counter, defaultdict
from math import log, log2

from seeding.usage import COUNTS


def entropy(outcomes):
    return -sum(n / len(outcomes) * log2(n / len(outcomes)) for n in Counter(outcomes).values())


def best_first(scores):
    return sorted(scores, key=lambda tag: (-round(scores[tag], 11), tag))


class Naive:
    def __init__(self, corpus):
        self.corpus = corpus
        self.rows = list(corpus.folksonomy.to_frame().itertuples())
        self.applications = Counter(row.tag for row in self.rows)
        self.current, self.members, self.ideal = (defaultdict(set) for _ in range(3))
        for row in self.rows:
            self.current[row.tag].add(row.item)
            self.members[row.tag].add(row.member)
        genome = corpus.genome
        for tag, scores in zip(genome.tags, genome.scores.toarray().tolist(), strict=True):
            pairs = zip(genome.items, scores, strict=True)
            self.ideal[tag] = {item for item, score in pairs if round(score, 4) > 0.65}
        self.candidates = [
            tag
            for tag in genome.tags
            if self.applications[tag] >= 3
            and len(self.members[tag]) >= 2
            and len(self.offers(tag)) >= 6
        ]

    def offers(self, tag):
        items = self.corpus.items
        lacking = [item for item in self.ideal[tag] - self.current[tag] if items.showable[item]]
        return sorted(lacking, key=lambda item: (-items.popularity[item], item))

    def opportunity_gap(self):
        scores = {}
        for tag in self.candidates:
            at = self.corpus.folksonomy.tags.index(tag)
            views, clicks, searches, up, down = (getattr(self.corpus.usage, n)[at] for n in COUNTS)
            if views and clicks + searches:
                supply = views * log(self.applications[tag] + 1e-6)
                scores[tag] = (up + 1) / (up + down + 2) * log(clicks + searches) / supply
        return scores

    def potential(self):
        scores = {}
        for tag in self.candidates:
            cases = [
                (i in self.ideal[tag], i in self.current[tag]) for i in self.corpus.genome.items
            ]
            scores[tag] = entropy(cases) - entropy([current for _, current in cases])
        return scores

    def hybrid(self):
        potential = self.potential()
        return {tag: gap * potential[tag] for tag, gap in self.opportunity_gap().items()}

    def band(self):
        def middle(counts):
            seen, kept = 0, set()
            for tag in best_first(counts):
                seen += counts[tag]
                if 0.1 < seen / sum(counts.values()) <= 0.5:
                    kept.add(tag)
            return kept

        by_members = {tag: len(self.members[tag]) for tag in self.applications}
        return middle(self.applications) & middle(by_members) & set(self.candidates)

    def similarity(self, own, candidate):
        items = sorted({*self.corpus.genome.items, *(row.item for row in self.rows)})
        x, y = ([i in self.ideal[t] | self.current[t] for i in items] for t in (own, candidate))
        both = list(zip(x, y, strict=True))
        if both.count((True, True)) * len(items) <= sum(x) * sum(y):
            return 0
        return (entropy(x) + entropy(y) - entropy(both)) / entropy(y)

    def personalized(self, member, nearest):
        own = {row.tag for row in self.rows if row.member == member}
        others = [tag for tag in self.candidates if tag not in own]
        similar = {tag: max(self.similarity(mine, tag) for mine in own) for tag in others}
        near = [tag for tag in best_first(similar)[:nearest] if similar[tag] > 0]
        by_hybrid = [tag for tag in best_first(self.hybrid()) if tag not in own]
        return sorted(((tag, tag not in near) for tag in by_hybrid), key=lambda pick: pick[1])
