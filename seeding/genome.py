"""How well each tag fits each item, from 0 to 1 (Vig, Sen and Riedl's Tag Genome)."""

from dataclasses import dataclass, field

from scipy import sparse

from seeding.provenance import Provenance


@dataclass(frozen=True, eq=False)
class Genome:
    """Scores for its own vocabularies. Other tags and items are unknown, not irrelevant."""

    tags: list[str]  # distinct under `tag_key`
    items: list[str]
    # float32, tags by items. A pair that is not stored is not ideal.
    scores: sparse.csr_array
    # Scores below this were dropped to save space, so no lower threshold can be asked for.
    floor: float = 0.0
    provenance: Provenance = field(default_factory=Provenance)
