"""How far to believe a high score, judged by the tag's own record in the data.

The weights were fitted on a curated vocabulary. A raw one also holds personal labels, names, and
tags far narrower than the company they keep, and none of these should claim many items.
"""

import numpy as np
from numpy.typing import NDArray

from seeding.vectors import Floats

# Trust rises from none to full between these values of each measure. They were set by comparing
# with the real genome and by reading the items that a study would show.
INDEPENDENT = (0.2, 0.7)
PREDICTABLE = (0.0, 0.03)
PRECISE = (0.02, 0.15)
ALIKE = (0.0, 0.3)
# Carriers. A handful show that `golf` is on sports films, but not what sets its own apart.
ESTABLISHED = (6, 14)
# Likeness to the tag's own items, less likeness to its kin's: far below, the item is a sibling's.
OWN_KIND = (-0.3, -0.1)
# One minus the cosine with the nearest remark, such as `own` or `boring`.
DESCRIPTIVE = (0.43, 0.53)
# Items that people have judged the tag to fit.
APPROVED = (1, 7)
# A tag's nth guess needs sqrt(1 + n / this) times the predictability of its first.
EASY_GUESSES = 50
# This many hits may be luck.
LUCKY_HITS = 1.5
# Otherwise a guess about an untagged item would cost nothing, however many were made.
LEAST_RENOWN = 0.25


def trust_in_claims(
    claims: dict[str, Floats],
    inferred: Floats,
    *,
    independence: float,
    predictability: float,
    carriers: int,
    remark: float,
    is_name: bool,
) -> NDArray[np.float64]:
    """From 0 to 1, for each item that one tag scores high on.

    `claims` holds those items' signals, and `inferred` their log-odds without the applications.
    """
    # The data states these outright, so they need no record of good guesses.
    trust = np.maximum.reduce([claims["applied"], claims["genre"], claims["person"]])
    # A film is not an actor's for resembling those that are.
    if not is_name:
        guessed = _trust_in_guesses(claims, inferred, predictability, carriers)
        trust = np.maximum(trust, _ramp(1 - remark, DESCRIPTIVE) * guessed)
    return _ramp(independence, INDEPENDENT) * trust


def trust_from_judgements(approval: Floats, items: NDArray[np.intp]) -> NDArray[np.float64]:
    """Full for an item that people said the tag fits, and for others, by how many those are."""
    return np.maximum(approval[items] > 0, _ramp(float(approval.sum()), APPROVED))


def _trust_in_guesses(
    claims: dict[str, Floats], inferred: Floats, predictability: float, carriers: int
) -> NDArray[np.float64]:
    carries = claims["applied"] > 0
    # Highest first. Equal scores share a level, so the order of the items changes nothing.
    _, level = np.unique(-inferred, return_inverse=True)
    guesses = np.cumsum(np.bincount(level, ~carries))[level]
    predictable = _ramp(predictability / np.sqrt(1 + guesses / EASY_GUESSES), PREDICTABLE)
    precise = _ramp(interpolated_precision(level, carries, claims["renown"]), PRECISE)
    alike = _ramp(claims["likeness"], ALIKE)
    # The chance that nobody would have applied a tag that fits. It is low on the most tagged
    # items, which are the ones that a study would otherwise show for every tag.
    overlooked = np.exp(-claims["silence"] / 2)
    own_kind = _ramp(claims["likeness"] - claims.get("kin", 0), OWN_KIND)
    record = _ramp(carriers, ESTABLISHED) * predictable * precise
    resembles = record * alike * own_kind * overlooked
    # A shared word is often a figure of speech (`black comedy`), so the item must look the part.
    spelled = np.maximum(claims["synonym"], claims["text"]) * np.sqrt(alike)
    return np.maximum(resembles, spelled)


def interpolated_precision(
    level: NDArray[np.intp], carries: NDArray[np.bool_], renown: Floats
) -> NDArray[np.float64]:
    """For each item, the best share of carriers in any head of the ranking that includes it.

    Level 0 is the top. A miss counts by the item's renown, since an item that few people tag
    says little by lacking a tag.
    """
    hits = np.cumsum(np.bincount(level, carries))
    misses = np.cumsum(np.bincount(level, ~carries * np.maximum(renown, LEAST_RENOWN)))
    precision = np.maximum(hits - LUCKY_HITS, 0) / (hits + misses)
    return np.maximum.accumulate(precision[::-1])[::-1][level]


def _ramp(value: float | NDArray[np.floating], ends: tuple[float, float]) -> NDArray[np.float64]:
    return np.asarray(np.interp(value, ends, (0, 1)))
