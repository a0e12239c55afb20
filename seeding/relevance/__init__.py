"""Tag relevance for data sets that have no Tag Genome. The method is in docs/method/relevance.md.

Start at `estimate`. `signals` gathers the evidence for each pair of tag and item, `model` weighs
it, `trust` cuts back doubtful claims, and `correction` learns from people's judgements.
"""

import os


def encoder_source() -> str:
    """Where the text encoder comes from: a name on the Hugging Face Hub, a folder, or "off"."""
    return os.environ.get("TAGSEED_ENCODER") or "Xenova/all-MiniLM-L6-v2"
