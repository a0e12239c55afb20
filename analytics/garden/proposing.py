"""Working out a data set's proposals, which are kept however many snapshots follow."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from django.utils import timezone

from analytics.garden.reviewing import Review, Row, change_of, token_of
from analytics.models import Findings
from analytics.reporting.tables import Result
from experiment.catalogue.models import Dataset
from experiment.workbench.pages import page_url
from seeding.gardening.proposals import STANDS_OUT, Action, Proposal
from seeding.progress import Progress, part_of, silent

if TYPE_CHECKING:
    from seeding.corpus import Corpus


def stored(dataset: Dataset) -> Result | None:
    found = Findings.objects.filter(**_place(dataset)).first()
    return found.result if found else None


def is_current(dataset: Dataset, result: Result) -> bool:
    return bool(result["snapshot"] == dataset.latest_corpus().digest)


def caveats(dataset: Dataset) -> list[dict[str, str]]:
    """Proposals rest on the applications, and not on usage or relevance."""
    return [one for one in dataset.summary["provenance"] if one["of"] == "applications"]


def afresh(dataset: Dataset, progress: Progress = silent) -> Result:
    from experiment.catalogue import genomes, store
    from experiment.catalogue.wordnet import lexicon
    from seeding.gardening.finding import propose

    words, encoder = lexicon(), genomes.text_encoder(part_of(progress, 0, 0.1))
    snapshot = dataset.latest_corpus()
    corpus = store.open_corpus(snapshot)
    rows = _rows(corpus, propose(corpus, words, encoder, part_of(progress, 0.1, 1)))
    if earlier := stored(dataset):
        # What a decision settled is no longer found, but must come back if that is undone.
        review, found = Review.of(dataset), {row["id"] for row in rows}
        rows += [
            row
            for row in earlier["proposals"]
            if row["id"] not in found and not review.is_open(change_of(row))
        ]
    result = {
        "snapshot": snapshot.digest,
        "made_at": timezone.now().isoformat(),
        "wordnet": words is not None,
        "encoder": encoder is not None,
        "proposals": rows,
    }
    kept = {"result": result, "parameters": {}, "inputs": []}
    Findings.objects.update_or_create(**_place(dataset), defaults=kept)
    return result


def find_proposals(*, dataset: int, progress: Progress) -> str:
    found = Dataset.of_job(dataset)
    afresh(found, progress)
    return page_url(found, "garden")


def _place(dataset: Dataset) -> dict[str, Any]:
    # With the import, because a later snapshot is deleted once a decision makes the next.
    return {"corpus": dataset.imported_corpus(), "kind": "proposals", "key": ""}


def _rows(corpus: "Corpus", proposals: list[Proposal]) -> list[Row]:
    """With the names that a researcher knows tags and items by."""
    spellings = dict(zip(corpus.folksonomy.keys, corpus.folksonomy.tags, strict=True))
    uses = dict(zip(spellings, corpus.folksonomy.tag_applications.tolist(), strict=True))
    titles = {item: title or item for item, title in corpus.items["title"].items()}
    rows = []
    for proposal in proposals:
        change = proposal.change
        about_item = change.action == Action.WEED_ITEM
        examples = proposal.examples
        rows.append(
            {"id": token_of(change), "kind": proposal.kind}
            | asdict(change)
            | {
                "name": (titles if about_item else spellings)[change.subject],
                "into_name": spellings.get(change.into, change.into),
                "reason": proposal.reason,
                "examples": list(examples if about_item else map(titles.get, examples)),
                "applications": proposal.applications,
                "into_applications": uses.get(change.into),
                "gain": proposal.gain,
                "stands_out": about_item and proposal.strength >= STANDS_OUT,
            }
        )
    return rows
