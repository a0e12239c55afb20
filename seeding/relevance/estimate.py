"""A stand-in for the Tag Genome, made from the data set itself."""

import os
from functools import partial
from multiprocessing.pool import ThreadPool

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from threadpoolctl import threadpool_limits

from seeding.corpus import Corpus
from seeding.genome import Genome
from seeding.progress import Progress, part_of, silent
from seeding.provenance import Provenance
from seeding.relevance.encoder import Encoder
from seeding.relevance.learning import fit_relevance

# Lower scores are the great majority, and no study would call such an item ideal.
FLOOR = 0.4
_THREADS = 4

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
    blocks = [sparse.csr_array(np.empty((0, len(corpus.items)), np.float32))]
    score = partial(model.scores_from, FLOOR)
    # Most of the work is outside BLAS, whose own threads would only spin beside these.
    with threadpool_limits(1), ThreadPool(min(os.cpu_count() or 1, _THREADS)) as pool:
        starts = dict(model.blocks(tags))
        for start, scores in zip(starts, pool.imap(score, starts.values()), strict=True):
            progress(0.5 + 0.5 * start / len(tags), f"Scoring {len(tags):,} tags")
            blocks.append(scores)
    scores = sparse.csr_array(sparse.vstack(blocks, format="csr"))[:, items]
    # SciPy keeps 64-bit positions once it has been given any, and they double what is stored.
    scores.indices, scores.indptr = sparse.safely_cast_index_arrays(scores)
    progress(1, "Relevance estimated")
    return Genome(
        tags=[corpus.folksonomy.tags[tag] for tag in tags],
        items=[corpus.folksonomy.items[item] for item in items],
        scores=scores,
        floor=FLOOR,
        provenance=estimate_provenance(corpus, encoder),
    )


def estimate_provenance(corpus: Corpus, encoder: Encoder | None) -> Provenance:
    sources = ["which tags occur together"]
    if corpus.folksonomy.members:
        sources.append("who applied them")
    details = corpus.items if corpus.has_titles else corpus.items.assign(title="")
    sources += [name for column, name in _DETAILS.items() if any(details[column])]
    if corpus.judgements is not None and len(corpus.judgements):
        sources.insert(0, f"{len(corpus.judgements):,} judgements by people")
    words = f"meanings (text encoder {encoder.name})" if encoder else "own words"
    note = (
        f"Relevance is estimated from {', '.join(sources)} and the tags' {words}, "
        "not taken from a Tag Genome."
    )
    without = "" if encoder else " No text encoder was available, so it is less accurate."
    return Provenance("estimated", note + without)
