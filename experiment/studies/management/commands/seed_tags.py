from argparse import ArgumentParser
from typing import Any

from experiment.catalogue.models import Dataset
from experiment.community.freezing import ruled_corpus
from experiment.console import ResultCommand, whole_number
from seeding.dealing.adaptive import outlook
from seeding.errors import InputError
from seeding.progress import Progress
from seeding.protocol import Protocol
from seeding.strategies import ADAPTIVE, PERSONALIZED, STRATEGY_LABELS


class Command(ResultCommand):
    help = "Show the tags that a strategy would seed, with the items of each one's first page."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset")
        parser.add_argument("--strategy", required=True, choices=STRATEGY_LABELS)
        parser.add_argument("--top", type=whole_number, default=Protocol.tags_per_participant)
        parser.add_argument("--member", metavar="ID", help="whom to personalize for")
        parser.add_argument("--seed", type=whole_number, default=0, help="for Baseline's draw")

    def compute(self, progress: Progress, **options: Any) -> dict[str, Any]:
        from experiment.catalogue import genomes
        from seeding import strategies
        from seeding.shortfalls import shortfalls
        from seeding.strategies import personalized

        strategy, member, top = options["strategy"], options["member"], options["top"]
        if strategy == PERSONALIZED and member is None:
            raise InputError("Personalized needs --member, the id of someone who has tagged.")
        if top < 1:
            raise InputError("--top must be at least 1.")
        corpus = ruled_corpus(Dataset.named(options["dataset"]))
        protocol = Protocol(tags_per_participant=top)
        genome = genomes.relevance_for(corpus, protocol, progress)
        candidates = genomes.open_candidates(corpus, genome, protocol)

        picks = strategies.rank_for_all(candidates, strategy, options["seed"])
        notes = shortfalls(candidates, {STRATEGY_LABELS[strategy]: picks})
        if strategy == PERSONALIZED:
            histories = personalized.member_histories(candidates, [member])
            if not len(histories[0]):
                raise InputError(f"Member {member!r} has no tagging history in this data set.")
            (picks,) = personalized.rank_for_each(candidates, histories, top)

        starts = strategies.prospects(candidates, strategy) if strategy in ADAPTIVE else {}

        def describe(pick: strategies.Pick) -> dict[str, Any]:
            items = list(candidates.offers(pick.tag))
            in_order = outlook(starts[pick.tag], {}, {}, protocol).items if starts else items
            first_page = in_order[: protocol.items_per_page]
            return {
                "tag": candidates.folksonomy.tags[pick.tag],
                "score": pick.score,
                "filled": pick.filled,
                "offerable": len(items),
                "items": first_page,
                "titles": candidates.corpus.items.loc[first_page, "title"].tolist(),
            }

        return {
            "strategy": strategy,
            "candidates": len(candidates.tags),
            "tags": [describe(pick) for pick in picks[:top]],
            "provenance": candidates.caveats,
            "notes": [*(caveat["note"] for caveat in candidates.caveats), *notes],
        }

    def show(self, result: dict[str, Any]) -> None:
        rows = [
            (
                rank,
                pick["tag"] + (" *" if pick["filled"] else ""),
                f"{pick['score']:.4g}",
                pick["offerable"],
                "; ".join(pick["titles"]),
            )
            for rank, pick in enumerate(result["tags"], 1)
        ]
        score = "Applications" if result["strategy"] == "baseline" else "Score"
        self.table(rows, ("", "Tag", score, "Offerable", "First page"))
        if any(pick["filled"] for pick in result["tags"]):
            self.say("* Fills a list that the strategy's own rule left short.")
