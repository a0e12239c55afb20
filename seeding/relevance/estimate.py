"""A stand-in for the Tag Genome, made from the data set itself."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seeding.corpus import Corpus
from seeding.genome import Genome
from seeding.progress import Progress, part_of, silent
from seeding.provenance import Provenance
from seeding.relevance.encoder import Encoder
from seeding.relevance.model import fit_relevance

# Lower scores are the great majority, and no study would call such an item ideal.
FLOOR = 0.4

_DETAILS = {
    "genres": "genres",
    "directors": "directors",
    "actors": "actors",
    "year": "years",
    "title": "titles",
    "synopsis": "synopses",
}


def estimate_genome(
    corpus: Corpus,
    tags: NDArray[np.intp],
    progress: Progress = silent,
    *,
    encoder: Encoder | None = None,
) -> Genome:
    """Scores from FLOOR up, for these tag positions and every item that there is evidence on."""
    model = fit_relevance(corpus, tags, encoder, part_of(progress, 0, 0.5))
    items = np.flatnonzero(model.evidence.known_items)
    blocks = [sparse.csr_array(np.empty((0, len(items)), np.float32))]
    for start, scores in model.score_blocks(tags):
        progress(0.5 + 0.5 * start / len(tags), f"Scoring {len(tags):,} tags")
        blocks.append(_from_floor(scores, items))
    progress(1, "Relevance estimated")
    return Genome(
        tags=[corpus.folksonomy.tags[tag] for tag in tags],
        items=[corpus.folksonomy.items[item] for item in items],
        scores=sparse.csr_array(sparse.vstack(blocks, format="csr")),
        floor=FLOOR,
        provenance=Provenance("estimated", _describe_sources(corpus, encoder)),
    )


def _from_floor(scores: NDArray[np.float32], items: NDArray[np.intp]) -> sparse.csr_array:
    row, item = np.nonzero(scores >= FLOOR)
    cells = row.astype(np.int32), np.searchsorted(items, item).astype(np.int32)
    return sparse.csr_array((scores[row, item], cells), shape=(len(scores), len(items)))


def _describe_sources(corpus: Corpus, encoder: Encoder | None) -> str:
    sources = ["which tags occur together"]
    if corpus.folksonomy.members:
        sources.append("who applied them")
    sources += [name for column, name in _DETAILS.items() if any(corpus.items[column])]
    words = f"meanings (text encoder {encoder.name})" if encoder else "own words"
    note = (
        f"Relevance is estimated from {', '.join(sources)} and the tags' {words}, "
        "not taken from a Tag Genome."
    )
    return note if encoder else f"{note} No text encoder was available, so it is less accurate."
