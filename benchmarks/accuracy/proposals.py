"""Precision of the proposals to weed and merge.

python -m benchmarks.accuracy.proposals DATA_FOLDER WORDNET_FOLDER [--unlabelled]

The labels are a model's. They are kept by a hash of the proposal, as the data may not be copied.
"""

import argparse
import hashlib
import json
import os
import tempfile
from collections import defaultdict
from pathlib import Path

from scipy.stats import binomtest

from seeding.corpus import Corpus
from seeding.gardening.finding import propose
from seeding.gardening.proposals import Kind, Proposal
from seeding.readers.dataset import read_dataset
from seeding.relevance.encoder import open_encoder
from seeding.structured.lexicon import Lexicon
from seeding.structured.wordnet import compile_wordnet

# The rules were set on hetrec-movielens and ml-latest-small. Never tune on these.
HELD_OUT = "hetrec-lastfm", "flickr-dresden", "citeulike-a"
SAMPLE, SEED = 25, 7
LABELS = Path(__file__).with_name("proposal_labels.json")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the public data sets")
    parser.add_argument("wordnet", type=Path, help="the folder that holds WordNet's data.noun")
    parser.add_argument("--cache", type=Path, help="where to keep the tags' vectors between runs")
    parser.add_argument("--unlabelled", action="store_true", help="list what needs a label")
    arguments = parser.parse_args()
    lexicon = Lexicon(compile_wordnet(arguments.wordnet).arrays)
    labels = json.loads(LABELS.read_text())
    pooled: dict[Kind, list[bool | None]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as cache:
        source = os.environ.get("TAGSEED_ENCODER") or "Xenova/all-MiniLM-L6-v2"
        encoder = open_encoder(source, arguments.cache or Path(cache))
        for name in HELD_OUT:
            corpus = read_dataset(arguments.data / name).corpus
            proposals = propose(corpus, lexicon, encoder)
            print(name)
            for kind in Kind:
                found = {digest(name, one): one for one in proposals if one.kind == kind}
                # The lowest hashes are a random sample that other proposals barely disturb.
                sample = sorted(found)[:SAMPLE]
                pooled[kind] += (verdicts := [labels.get(key) for key in sample])
                print(f"  {kind}, of {len(found):,}:", precision(verdicts))
                for key in sample:
                    if arguments.unlabelled and key not in labels:
                        print(f"    {key} {described(found[key], corpus)}")
    for kind, verdicts in pooled.items():
        print(f"all samples, {kind}:", precision(verdicts))


def digest(name: str, proposal: Proposal) -> str:
    said = [SEED, name, proposal.kind, proposal.change.subject, proposal.change.into]
    return hashlib.sha256(json.dumps(said).encode()).hexdigest()[:12]


def described(proposal: Proposal, corpus: Corpus) -> str:
    change = proposal.change
    if proposal.kind == Kind.SUSPECT:
        return f"{corpus.items['title'][change.subject][:30]}: {', '.join(proposal.examples)}"
    return f"{change.subject} -> {change.into}" if change.into else change.subject


def precision(verdicts: list[bool | None]) -> str:
    """With Wilson's 95% interval."""
    known = [verdict for verdict in verdicts if verdict is not None]
    missing = f"; {len(verdicts) - len(known)} unlabelled" if None in verdicts else ""
    if not known:
        return f"none{missing}"
    low, high = binomtest(sum(known), len(known)).proportion_ci(method="wilson")
    return (
        f"{sum(known)}/{len(known)}, {sum(known) / len(known):.0%} ({low:.0%}-{high:.0%}){missing}"
    )


if __name__ == "__main__":
    main()
