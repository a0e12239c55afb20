from argparse import ArgumentParser
from typing import Any

from experiment.catalogue.models import Dataset
from experiment.community.freezing import ruled_corpus
from experiment.console import ResultCommand, whole_number
from seeding.errors import InputError
from seeding.progress import Progress
from seeding.protocol import Protocol
from seeding.strategies import PERSONALIZED, STRATEGY_LABELS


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
        from seeding.seed_set import describe_seed_set

        strategy, member, top = options["strategy"], options["member"], options["top"]
        if strategy == PERSONALIZED and member is None:
            raise InputError("Personalized needs --member, the id of someone who has tagged.")
        if top < 1:
            raise InputError("--top must be at least 1.")
        corpus = ruled_corpus(Dataset.named(options["dataset"]))
        protocol = Protocol(tags_per_participant=top)
        genome = genomes.relevance_for(corpus, protocol, progress)
        candidates = genomes.open_candidates(corpus, genome, protocol)
        return describe_seed_set(candidates, strategy, options["seed"], member)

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
