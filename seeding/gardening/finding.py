"""Proposals to weed and merge. docs/method/vocabulary.md has the method and its precision."""

import numpy as np

from seeding.corpus import Corpus
from seeding.folksonomy import Folksonomy
from seeding.gardening.effects import Effects
from seeding.gardening.misspellings import misspellings
from seeding.gardening.personal import personal_tags
from seeding.gardening.proposals import MOST_OF_A_KIND, Action, Change, Kind, Proposal
from seeding.gardening.synonyms import synonyms
from seeding.gardening.variants import variants
from seeding.gardening.vocabulary import Lead, Vocabulary, read_meanings
from seeding.network.spam import suspects
from seeding.progress import Progress, part_of, silent
from seeding.relevance.encoder import Encoder
from seeding.structured.lexicon import Lexicon

EXAMPLE_ITEMS, EXAMPLE_TAGS = 3, 8


def propose(
    corpus: Corpus,
    lexicon: Lexicon | None = None,
    encoder: Encoder | None = None,
    progress: Progress = silent,
) -> list[Proposal]:
    """By kind, the surest first. Any of them may be accepted together: no merges form a circle."""
    folksonomy = corpus.folksonomy
    if not len(folksonomy):
        return []
    progress(0, "Looking for spam")
    effects = Effects(folksonomy)
    proposals = _suspects(folksonomy, effects)
    meanings = read_meanings(folksonomy, encoder, part_of(progress, 0.1, 0.6)) if encoder else None
    vocabulary = Vocabulary(corpus, lexicon, meanings)
    progress(0.6, "Comparing spellings")
    respelled = variants(vocabulary)
    misspelt = misspellings(vocabulary, {lead.tag for lead in respelled})
    progress(0.7, "Looking for personal tags")
    personal = personal_tags(vocabulary)
    progress(0.8, "Looking for synonyms")
    taken = {lead.tag for lead in (*respelled, *misspelt, *personal)}
    leads = {
        Kind.VARIANT: respelled,
        Kind.SYNONYM: synonyms(vocabulary, taken),
        Kind.PERSONAL: personal,
        Kind.MISSPELT: misspelt,
    }
    progress(0.9, "Working out the effect of each proposal")
    for kind, found in leads.items():
        proposals += [_proposal(kind, lead, corpus, effects) for lead in _capped(found, folksonomy)]
    return proposals


def _suspects(folksonomy: Folksonomy, effects: Effects) -> list[Proposal]:
    proposals = []
    for suspect in suspects(folksonomy):
        tags = np.unique(folksonomy.tag[folksonomy.item == suspect.item])
        # From all over the alphabet, since neighbours in it look related.
        spread = tags[:: max(len(tags) // EXAMPLE_TAGS, 1)][:EXAMPLE_TAGS]
        proposals.append(
            Proposal(
                Kind.SUSPECT,
                Change(Action.WEED_ITEM, folksonomy.items[suspect.item]),
                suspect.score,
                suspect.reason,
                applications=int(folksonomy.item_applications[suspect.item]),
                examples=tuple(folksonomy.tags[tag] for tag in spread),
                gain=effects.of_weeding_item(suspect.item),
            )
        )
    return proposals


def _capped(leads: list[Lead], folksonomy: Folksonomy) -> list[Lead]:
    """Those that would change most applications, the surest first."""
    sizes = folksonomy.tag_applications
    largest = sorted(leads, key=lambda lead: (-sizes[lead.tag], -lead.strength, lead.tag))
    return sorted(largest[:MOST_OF_A_KIND], key=lambda lead: -lead.strength)


def _proposal(kind: Kind, lead: Lead, corpus: Corpus, effects: Effects) -> Proposal:
    folksonomy, key = corpus.folksonomy, corpus.folksonomy.keys[lead.tag]
    if lead.into is None:
        change, gain = Change(Action.WEED_TAG, key), effects.of_weeding_tag(lead.tag)
    else:
        change = Change(Action.MERGE, key, folksonomy.keys[lead.into])
        gain = effects.of_merging(lead.tag, lead.into)
    items, counts = effects.items_of(lead.tag)
    typical = items[np.lexsort((-folksonomy.item_applications[items], -counts))[:EXAMPLE_ITEMS]]
    examples = tuple(folksonomy.items[item] for item in typical)
    return Proposal(kind, change, lead.strength, lead.reason, int(counts.sum()), examples, gain)
