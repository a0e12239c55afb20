"""What the network's figures mean, in sentences."""

from dataclasses import dataclass

from analytics.reporting.tables import Result
from seeding.phrases import counted


@dataclass(frozen=True)
class Law:
    title: str
    x: str
    y: str
    published: float | None  # Capocci and Caldarelli's exponent, on CiteULike
    meaning: str  # with {} for the data set's noun


LAWS = {
    "growth": Law(
        "Vocabulary growth",
        "Applications so far, t",
        "Distinct tags, N(t)",
        0.7,
        "Below 1, new tags get rarer as the community settles on a vocabulary.",
    ),
    "frequency": Law(
        "Tag frequency",
        "Applications of a tag, f",
        "Share of tags, P(f)",
        1.6,
        "The lower the exponent, the more a few tags dominate.",
    ),
    "strength": Law(
        "Strength",
        "Strength, s",
        "Share of tags, P(s)",
        2.04,
        "A tag's strength counts the other tags on each of its {}s. It mostly follows frequency.",
    ),
    "clustering": Law(
        "Clustering by degree",
        "Degree, k",
        "Clustering, C(k)",
        0.64,
        "The chance that two of a tag's neighbours are linked. It falls when broad tags join"
        " topics that are otherwise apart.",
    ),
    "neighbours": Law(
        "Neighbours' degree",
        "Degree, k",
        "Neighbours' mean degree",
        None,
        "It falls when broad tags keep company with narrow ones. The paper gives no figure.",
    ),
}
_NAMED = 5  # items that were set aside


def finding(result: Result, name: str) -> str:
    if name == "growth" and not result["dated"]:
        return "The data has no times, so its growth cannot be followed."
    if not (fit := result[name]["fit"]):
        return "There is too little data for a fit, which needs a decade of well-filled values."
    said = f"Exponent {fit['exponent']:.2f} ({fit['low']:.2f} to {fit['high']:.2f})"
    said += f", fitted from {fit['start']:,.0f} to {fit['end']:,.0f}."
    if published := LAWS[name].published:
        place = "within" if fit["low"] <= published <= fit["high"] else "outside"
        said += f" The paper's {published} lies {place} that interval."
    if fit["exponent"] < 0:
        said += " It is negative because this curve rises."
    return said + " The curve bends, so one exponent only summarises it." * fit["bends"]


def model_finding(result: Result) -> str:
    if not (model := result["model"]):
        return f"The model needs at least two tags and two tagged {result['noun']}s."
    said = (
        f"With A = {model['a']:.2f} and B = {model['b']:.2f} (the paper has 5 and 0.3),"
        f" {counted(model['posts'], 'simulated post')} made {counted(model['tags'], 'tag')},"
        f" against the data's {result['tags']:,}."
    )
    if model["posts"] > model["items"]:
        said += (
            f" The paper's equations, with a post for each {result['noun']}, give"
            f" A = {model['a_by_items']:.2f}. But a post adds at most one tag, which is too few"
            " for this vocabulary, so they were solved for a post to every two applications."
        )
    if not any(model["clustering"]["y"]):
        said += " The model made no triangle, so it has no clustering to draw."
    return said


def shortcuts(result: Result) -> list[str]:
    """Whatever was estimated or left out."""
    said, noun = [], result["noun"]
    if aside := result["set_aside"]:
        names = ", ".join(aside[:_NAMED]) + ", …" * (len(aside) > _NAMED)
        said.append(
            f"Set aside for having too many tags to pair: {counted(len(aside), noun)} ({names})."
            " Edges, degrees, strength and clustering leave them out."
        )
    if pairs := result["sampled_pairs"]:
        said.append(
            f"Clustering is estimated from {pairs} random pairs of each tag's neighbours, as there"
            " are too many triangles to count. The mean's standard error is"
            f" {result['clustering_error']:.5f}. Edges, degrees and strength are not sampled."
        )
    elif result["without_suspects"]["sampled_pairs"]:
        said.append("Clustering without the suspects is estimated from random pairs of neighbours.")
    if 0 < result["dated"] < result["applications"]:
        undated = counted(result["applications"] - result["dated"], "application")
        said.append(f"Vocabulary growth leaves out {undated} with no time.")
    return said
